#pragma once

#include <optional>
#include <string>
#include <vector>

#include "keys/formats.hpp"
#include "keys/row_source.hpp"

namespace keyway::test {

using key_texts = std::vector<std::optional<std::string>>;

inline std::unique_ptr<key_source> list_of(std::string text, const input_options& options = {}) {
  return row_source("keys.txt", prepend(std::move(text), nullptr), key_list_format(options));
}

// One entry for each record.
inline key_texts read_all(key_source& source) {
  key_texts keys;
  for (key_batch batch; source.next(batch);) {
    for (std::size_t row = 0; row < batch.keys.size(); ++row) {
      const key_view key = batch.keys[row];
      keys.insert(keys.end(), batch.count(row),
                  key.is_null() ? std::nullopt : std::optional<std::string>(key.text()));
    }
  }
  return keys;
}

}  // namespace keyway::test
