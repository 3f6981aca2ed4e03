// Lists the other ways in which an export may have written its keys down.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keys/key_type.hpp"

namespace keyway {

struct key_spelling {
  std::optional<std::string> member = {};  // The key is this member of a JSON object.
  key_type type = key_type::string;

  // Returns none if the text is not spelled this way.
  [[nodiscard]] bytes_or_none bytes_of(std::string_view text) const;

  // Returns the flags that read keys this way, such as "--key-type base64".
  [[nodiscard]] std::string flags() const;
};

// Returns each spelling that fits all of these keys, and changes at least one of them.
[[nodiscard]] std::vector<key_spelling> possible_spellings(std::span<const std::string_view> keys);

// Returns the type that the keys' looks alone suggest. Plain numbers suggest none.
[[nodiscard]] std::optional<key_type> apparent_encoding(std::span<const std::string_view> keys);

}  // namespace keyway
