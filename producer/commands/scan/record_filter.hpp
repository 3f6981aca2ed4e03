// Decides which records match a search.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "decode/payload_decoder.hpp"
#include "kafka/direct/fetcher.hpp"
#include "kafka/topic/ledger.hpp"
#include "keys/key_type.hpp"

namespace re2 {
class RE2;
}  // namespace re2

namespace keyway {

struct header_condition {
  std::string name;
  std::vector<std::string> values;  // The header must have one of these, if there are any.
};

// `from` is inclusive, and `until` is exclusive.
struct time_window {
  std::int64_t from = INT64_MIN;
  std::int64_t until = INT64_MAX;
};

// A record must have one of the keys, if any are given, and must meet every other condition.
struct search {
  std::vector<std::string> keys;
  std::vector<std::string> substrings;
  std::vector<std::string> patterns;
  std::vector<header_condition> headers;
  time_window times;
  std::unique_ptr<payload_format> key_format;
  std::unique_ptr<payload_format> value_format;
  std::optional<key_type> shown_key_type;
  // This is set when a key that is not among `keys` looks like a registry's record.
  std::unique_ptr<std::atomic<bool>> met_encoded_key = std::make_unique<std::atomic<bool>>(false);
  bool prints = true;
  bool wants_one = false;
};

// Each thread needs its own filter.
class record_filter {
 public:
  // `wanted` must outlive the filter. Throws std::invalid_argument for a bad pattern.
  explicit record_filter(const search& wanted);

  // This makes the filter a piece_reader.
  void operator()(std::span<const record_view> records, piece& result);

 private:
  [[nodiscard]] bool is_wanted_key(const payload& key);
  [[nodiscard]] bool has_key_and_headers(const record_view& record);
  [[nodiscard]] bool has_bytes(const record_view& record, piece& result);
  [[nodiscard]] bool has_fields(const record_view& record, piece& result);

  const search* wanted_;
  // Each filter compiles its own patterns, because RE2's cache has a lock. Binary values need
  // separate patterns, because in UTF-8 mode nothing matches a byte that is not UTF-8.
  std::vector<std::shared_ptr<re2::RE2>> text_patterns_;
  std::vector<std::shared_ptr<re2::RE2>> byte_patterns_;
  // These are the wanted keys, written as JSON.
  std::vector<std::string> decoded_keys_;
  std::string decoded_;
  std::shared_ptr<envelope_opener> opener_ = std::make_shared<envelope_opener>();
  std::shared_ptr<payload_decoder> keys_;
  std::shared_ptr<payload_decoder> values_;
};

}  // namespace keyway
