// Tests a field condition on JSON documents.
#pragma once

#include <deque>
#include <vector>

#include "base/json_text.hpp"
#include "decode/decimal.hpp"
#include "decode/field_log.hpp"

namespace keyway {

// Only one thread may use an object of this class.
class json_field {
 public:
  explicit json_field(field_condition condition);

  // `members` are the document's top-level members. Throws bad_json.
  [[nodiscard]] bool matches(const std::vector<json_member>& members);
  // Tests the JSON that a string holds. A string that holds anything else does not match.
  [[nodiscard]] bool matches_inside(std::string_view text);

  // Returns whether any string so far held JSON.
  [[nodiscard]] bool met_json() const noexcept { return met_json_; }

  // Returns whether any document so far had a plain value at the path.
  [[nodiscard]] bool was_present() const noexcept { return was_present_; }

 private:
  [[nodiscard]] bool is_among(const std::vector<json_member>& members, std::string_view path,
                              std::size_t depth);
  [[nodiscard]] bool is_in(std::string_view value, std::string_view path, std::size_t depth);

  [[nodiscard]] bool is_inside(std::string_view text, std::string_view path, std::size_t depth);

  field_condition condition_;
  std::optional<decimal> number_;
  bool was_present_ = false;
  bool met_json_ = false;
  std::vector<std::vector<json_member>> members_by_depth_;
  std::deque<std::string> unescaped_;
};

// Tests the rest of a condition's path on JSON that is inside an Avro or a Protobuf record.
class embedded_field {
 public:
  // `log` must outlive it.
  embedded_field(field_log& log, std::size_t condition, std::string_view path);

  [[nodiscard]] bool matches(std::string_view text);

 private:
  field_log* log_;
  std::size_t condition_;
  json_field field_;
};

}  // namespace keyway
