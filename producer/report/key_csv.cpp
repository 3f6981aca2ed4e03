#include "report/key_csv.hpp"

#include <fmt/format.h>

#include "keys/key_type.hpp"
#include "options/option_text.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

struct key_cells {
  std::string text;
  std::string hex;  // empty if the text is exact
};

key_cells cells_of(std::string_view key) {
  std::string text = printable(key);
  const bool is_negative_number = key.starts_with('-') && parse_unsigned(key.substr(1));
  if (trim(text).find_first_of("=+-@") == 0 && !is_negative_number) text.insert(0, "'");
  const std::string exact = text == key ? "" : to_hex(key);
  if (text.empty() || text.find_first_of("\",; ") != std::string::npos) {
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    text = quoted + '"';
  }
  return {.text = text, .hex = exact};
}

}  // namespace

std::string split_key_line(const split_key& split) {
  const auto [text, exact] = cells_of(split.key);
  return fmt::format("{},{},{},{},{}\n", text, fmt::join(split.partitions, " "),
                     fmt::join(split.schema_ids, " "), split.records, exact);
}

std::string moved_key_line(const moved_key& moved) {
  const auto [text, exact] = cells_of(moved.key.text());
  return fmt::format(
      "{},{},{},{},{}\n", text, moved.step.from.value(),
      moved.step.to == no_partition ? "several" : std::to_string(moved.step.to.value()),
      moved.records, exact);
}

}  // namespace keyway
