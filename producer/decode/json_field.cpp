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
    members_by_depth_.resize(max_json_depth);
    if (depth == max_json_depth) throw bad_json(nullptr, "it is nested too deeply", true);
    parse_json(value, members_by_depth_[depth]);
    return is_among(members_by_depth_[depth], path, depth + 1);
  }
  if (!path.empty())
    return value.starts_with('"') && is_inside(json_contents(value, unescaped_), path, depth);
  was_present_ = true;
  if (value.starts_with('"')) return json_contents(value, unescaped_) == condition_.value;
  return value == condition_.value || (number_ && parse_decimal(value) == number_);
}

bool json_field::matches_inside(std::string_view text) {
  unescaped_.clear();
  return is_inside(text, condition_.path, 0);
}

bool json_field::is_inside(std::string_view text, std::string_view path, std::size_t depth) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  try {
    const bool is_match = is_in(text, path, depth);
    met_json_ = true;
    return is_match;
  } catch (const bad_json&) {
    return false;
  }
}

embedded_field::embedded_field(field_log& log, std::size_t condition, std::string_view path)
    : log_(&log),
      condition_(condition),
      field_({std::string(path), log.conditions()[condition].value}) {
  log.defer(condition);
}

bool embedded_field::matches(std::string_view text) {
  const bool was_present = field_.was_present();
  const bool is_match = field_.matches_inside(text);
  if (field_.met_json()) log_->note_json();
  if (!was_present && field_.was_present()) log_->note(condition_, field_finding::present);
  return is_match;
}

}  // namespace keyway
