#include "options/hold.hpp"

#include <algorithm>
#include <stdexcept>

#include "options/iso_time.hpp"
#include "options/option_text.hpp"

namespace keyway {

std::int64_t parse_hold_time(std::string_view text) {
  constexpr std::size_t shortest = std::string_view("2027-01-15T03:00Z").size();
  const auto has_offset = [text] {
    return text[text.size() - 3] == ':' && text.find_first_of("+-", 11) == text.size() - 6;
  };
  const bool is_strict = text.size() >= shortest && text[10] == 'T' &&
                         text.find_first_of(" \t") == std::string_view::npos &&
                         (text.ends_with('Z') || has_offset());
  const auto time = is_strict ? parse_timestamp(text) : std::nullopt;
  if (!time) {
    throw std::invalid_argument(
        "give a time with its zone, as in 2027-01-15T03:00:00Z or 2027-01-15T04:00:00+01:00");
  }
  return (1000 * time->seconds) + (time->nanoseconds / 1'000'000);
}

hold_terms parse_hold(std::string_view text) {
  const std::size_t mark = text.find('@');
  const std::uint64_t count = parse_unsigned(text.substr(0, mark)).value_or(0);
  if (mark == std::string_view::npos || count < 1 || count > 2'000'000) {
    throw std::invalid_argument(
        "write COUNT@TIME, as in 12@2027-01-15T03:00:00Z, with a count from 1 to 2000000");
  }
  return {.count = static_cast<std::int32_t>(count),
          .until_ms = parse_hold_time(text.substr(mark + 1))};
}

std::int32_t hold::apply_by_the_clock(std::int32_t count) const noexcept {
  if (host_.now_ms() < terms_.until_ms) return std::min(count, terms_.count);
  if (!is_over_.exchange(true) && count <= terms_.count) host_.log_warning(ended_early_message);
  return count;
}

}  // namespace keyway
