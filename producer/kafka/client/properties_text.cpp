#include "kafka/client/properties_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "kafka/client/java_escapes.hpp"

namespace keyway {
namespace {

constexpr std::string_view property_spaces = " \t\f";

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(property_spaces), text.size()));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return without_leading_spaces(line.substr(0, line.find_last_not_of(property_spaces) + 1));
}

// Only kcat has sasl.password, and kcat has no continued lines.
bool is_continued(std::string_view line) {
  return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1 &&
         !line.starts_with("sasl.password");
}

property property_in(std::string_view line, const std::string& origin) {
  std::size_t end = 0;
  while (end < line.size() && std::string_view("=: \t\f").find(line[end]) == std::string_view::npos)
    end = std::min(end + (line[end] == '\\' ? 2 : 1), line.size());
  const std::string name = without_property_escapes(line.substr(0, end));
  // Such a line is more likely to be a part of a secret than a property with an empty value.
  if (end == line.size() && !is_property_name(name)) {
    throw std::invalid_argument(
        origin + ": write property=value, and end each line of a longer value with a backslash");
  }
  std::string_view value = without_leading_spaces(line.substr(end));
  if (value.find_first_of("=:") == 0) value = without_leading_spaces(value.substr(1));
  return {.name = name, .value = std::string(value), .origin = origin};
}

}  // namespace

std::vector<property> parse_properties(const std::string& name, std::string_view text) {
  std::vector<property> properties;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string line(take_line(text));
    if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
    const std::string origin = fmt::format("{}, line {}", name, number);
    for (bool goes_on = is_continued(line); goes_on; ++number) {
      line.pop_back();
      const std::string_view next = take_line(text);
      line += next;
      goes_on = is_continued(next);
    }
    if (!line.empty()) properties.push_back(property_in(line, origin));
  }
  return properties;
}

std::string value_among(const std::vector<property>& properties, std::string_view name) {
  const auto last =
      std::ranges::find(properties.rbegin(), properties.rend(), name, &property::name);
  return last == properties.rend() ? "" : last->value;
}

bool is_property_name(std::string_view text) noexcept {
  return text.size() <= 100 && text.find('.') != std::string_view::npos &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") ==
             std::string_view::npos;
}

}  // namespace keyway
