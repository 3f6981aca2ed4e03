#include "decode/json_field.hpp"

namespace keyway {

json_field::json_field(field_condition condition)
    : condition_(std::move(condition)), number_(parse_decimal(condition_.value)) {}

bool json_field::matches(const std::vector<json_member>& members) {
  unescaped_.clear();
  return is_among(members, condition_.path, 0);
}

bool json_field::is_among(const std::vector<json_member>& members, std::string_view path,
                          std::size_t depth) {
  for (std::size_t at = 0; at < members.size(); ++at) {
    const json_member& member = members[at];
    const bool is_item = member.name.empty();
    const auto rest = is_item ? path_after(path, std::to_string(at))
                              : path_after(path, json_contents(member.name, unescaped_));
    if (rest && is_in(member.value, *rest, depth)) return true;
    if (is_item && !path.starts_with('*') && is_in(member.value, path, depth)) return true;
  }
  return false;
}

bool json_field::is_in(std::string_view value, std::string_view path, std::size_t depth) {
  if (value.starts_with('[') || value.starts_with('{')) {
    parse_json(value, members_by_depth_.at(depth));
    return is_among(members_by_depth_[depth], path, depth + 1);
  }
  if (!path.empty()) return false;
  was_present_ = true;
  if (value.starts_with('"')) return json_contents(value, unescaped_) == condition_.value;
  return value == condition_.value || (number_ && parse_decimal(value) == number_);
}

}  // namespace keyway
