#pragma once

#include <deque>
#include <vector>

#include "base/json_text.hpp"
#include "decode/decimal.hpp"
#include "decode/field_condition.hpp"

namespace keyway {

// One condition on JSON documents. For one thread.
class json_field {
 public:
  explicit json_field(field_condition wanted);

  // `members` are the document's own. Throws bad_json.
  [[nodiscard]] bool matches(const std::vector<json_member>& members);
  // Whether any document so far had a plain value at the path.
  [[nodiscard]] bool was_present() const noexcept { return was_present_; }

 private:
  [[nodiscard]] bool is_among(const std::vector<json_member>& members, std::string_view path,
                              std::size_t depth);
  [[nodiscard]] bool is_in(std::string_view value, std::string_view path, std::size_t depth);

  field_condition wanted_;
  std::optional<decimal> number_;
  bool was_present_ = false;
  std::vector<std::vector<json_member>> members_by_depth_{max_json_depth};
  std::deque<std::string> unescaped_;
};

}  // namespace keyway
