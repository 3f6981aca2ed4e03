// Tests a field condition on JSON documents.
#pragma once

#include <deque>
#include <vector>

#include "base/json_text.hpp"
#include "decode/decimal.hpp"
#include "decode/field_condition.hpp"

namespace keyway {

// Only one thread may use an object of this class.
class json_field {
 public:
  explicit json_field(field_condition condition);

  // `members` are the document's top-level members. Throws bad_json.
  [[nodiscard]] bool matches(const std::vector<json_member>& members);
  // Returns whether any document so far had a plain value at the path.
  [[nodiscard]] bool was_present() const noexcept { return was_present_; }

 private:
  [[nodiscard]] bool is_among(const std::vector<json_member>& members, std::string_view path,
                              std::size_t depth);
  [[nodiscard]] bool is_in(std::string_view value, std::string_view path, std::size_t depth);

  field_condition condition_;
  std::optional<decimal> number_;
  bool was_present_ = false;
  std::vector<std::vector<json_member>> members_by_depth_{max_json_depth};
  std::deque<std::string> unescaped_;
};

}  // namespace keyway
