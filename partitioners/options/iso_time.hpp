// Reads dates and times as ISO 8601 writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace keyway {

inline constexpr std::int64_t seconds_a_day = 86'400;

// A moment is counted from 1970, or from midnight for a time of day.
struct moment {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;

  // `unit` is the number of ticks in a second. Returns no value if the moment falls between two
  // ticks, or if the result overflows.
  [[nodiscard]] std::optional<std::int64_t> in_ticks(std::int64_t unit) const noexcept;
};

// Parses a date such as 2026-12-25, and returns the days since 1970.
[[nodiscard]] std::optional<std::int64_t> parse_date(std::string_view text);
// Accepts 10:30, 10:30:15 or 10:30:15.250.
[[nodiscard]] std::optional<moment> parse_time_of_day(std::string_view text);
// Accepts a date, optionally followed by 'T' or a space and a time. The time may end in a zone such
// as Z or +01:00. Without a zone it is UTC.
[[nodiscard]] std::optional<moment> parse_timestamp(std::string_view text);

}  // namespace keyway
