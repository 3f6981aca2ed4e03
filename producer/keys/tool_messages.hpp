// Recognises the lines that an exporting tool writes to stderr, which 2>&1 mixes with the records.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace keyway {

[[nodiscard]] inline bool is_tool_message(std::string_view line) noexcept {
  constexpr std::array<std::string_view, 9> starts{
      "% Reached end of topic ", "% Reached stop timestamp ", "% Auto-selecting ", "% Group ",
      "% Waiting for group ",    "% Reading configuration ",  "% ERROR: ",         "% WARNING: ",
      "Processed a total of "};
  if (line.size() < 9 || (line[0] != '%' && line[0] != 'P')) return false;
  // librdkafka's own log lines start like %3|1797000000.123|FAIL|.
  return (line[0] == '%' && line[2] == '|' && line.find("|rdkafka#") != std::string_view::npos) ||
         std::ranges::any_of(starts,
                             [&](std::string_view start) { return line.starts_with(start); });
}

}  // namespace keyway
