#include "options/option_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <stdexcept>

#include "options/hold.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

void check_integer(const keyway_option& row, std::string_view text) {
  std::int64_t value = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.end() || value < row.min || value > row.max) {
    throw std::invalid_argument("give a whole number from " + std::to_string(row.min) + " to " +
                                std::to_string(row.max));
  }
}

void check_choice(const keyway_option& row, std::string_view text) {
  const auto choices = split(row.choices == nullptr ? "" : row.choices, '|');
  if (std::ranges::find(choices, text) == choices.end()) {
    throw std::invalid_argument("no such value; " + suggest(text, choices));
  }
}

}  // namespace

option_table::option_table(const keyway_plugin& plugin)
    : plugin_name_(plugin.name), rows_(plugin.option_count) {
  // The plugin's rows may be longer or shorter than this build's.
  const auto* source = reinterpret_cast<const char*>(plugin.options);
  for (keyway_option& row : rows_) {
    std::memcpy(&row, source, std::min<std::size_t>(sizeof row, plugin.option_size));
    source += plugin.option_size;
  }
  host_applies_hold_ = std::ranges::none_of(rows_, [](const keyway_option& row) {
    return row.name != nullptr && std::string_view(row.name) == hold_option.name;
  });
  if (host_applies_hold_) rows_.push_back(hold_option);
}

const keyway_option& option_table::find(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const keyway_option& row : rows_) {
    if (name == row.name) return row;
    names.emplace_back(row.name);
  }
  throw std::invalid_argument(std::string(plugin_name_) + " has no such option; " +
                              suggest(name, names));
}

const keyway_option& option_table::check(std::string_view name, const std::string& value) const {
  const keyway_option& row = find(name);
  if (value.empty())
    throw std::invalid_argument("the value is empty: give a value, or remove the option");
  if (row.kind == KEYWAY_OPTION_INTEGER) check_integer(row, value);
  if (row.kind == KEYWAY_OPTION_CHOICE) check_choice(row, value);
  std::array<char, 512> cause{};
  if (row.check != nullptr && row.check(value.c_str(), cause.data(), cause.size() - 1) != 0) {
    throw std::invalid_argument(cause.data());
  }
  return row;
}

}  // namespace keyway
