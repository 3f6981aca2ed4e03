// Turns a JSON object of columns into one record on each line.
#include <algorithm>

#include "base/json_text.hpp"
#include "keys/formats.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

bool starts_like_columns(std::string_view text) {
  std::string start(text.substr(0, 300));
  std::erase_if(start, is_json_space);
  const std::vector<std::string_view> parts = split(start, '"');
  return parts.size() > 4 && parts[0] == "{" && parts[2] == ":{" && parse_unsigned(parts[3]) &&
         parts[4].starts_with(':');
}

// Returns none unless the text is one object, and all its members are objects with the same names.
std::optional<std::string> rows_of_columns(std::string_view text) {
  std::vector<json_member> columns;
  const std::string_view whole = parse_json(text, columns);
  if (!std::all_of(whole.end(), text.end(), is_json_space)) return std::nullopt;
  std::vector<std::vector<json_member>> cells(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    parse_json(columns[at].value, cells[at]);
    if (!std::ranges::equal(cells[at], cells[0], {}, &json_member::name, &json_member::name))
      return std::nullopt;
  }
  std::string rows;
  for (std::size_t row = 0; row < cells[0].size(); ++row) {
    const std::size_t start = rows.size();
    for (std::size_t at = 0; at < columns.size(); ++at)
      rows.append(at == 0 ? "{" : ",")
          .append(columns[at].name)
          .append(":")
          .append(cells[at][row].value);
    std::replace(rows.begin() + static_cast<std::ptrdiff_t>(start), rows.end(), '\n', ' ');
    rows += "}\n";
  }
  return rows;
}

}  // namespace

bool transpose_json_columns(sampled_text& text) {
  constexpr std::size_t largest = 64U << 20U;
  if (!starts_like_columns(text.start)) return false;
  if (text.rest && json_extent(text.start.substr(text.start.find('{'))) == std::string::npos) {
    text.start += read_some(*text.rest, largest + 1 - text.start.size());
    if (text.start.size() > largest) {
      throw std::invalid_argument(
          "this JSON object of columns is over 64 MiB: export it with "
          "to_json(orient=\"records\", lines=True)");
    }
    text.rest.reset();
  }
  try {
    auto rows = text.rest ? std::nullopt : rows_of_columns(text.start);
    if (!rows) return false;
    text.start = *std::move(rows);
    return true;
  } catch (const bad_json&) {
    return false;  // The error is reported later with its line, when the rows are read.
  }
}

}  // namespace keyway
