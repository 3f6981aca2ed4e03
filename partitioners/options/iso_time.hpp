// Reads dates and times as ISO 8601 writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace keyway {

inline constexpr std::int64_t seconds_a_day = 86'400;

// Since 1970, or since midnight.
struct moment {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;

  // `unit` ticks make a second. None if it falls between two ticks, or does not fit.
  [[nodiscard]] std::optional<std::int64_t> in_ticks(std::int64_t unit) const noexcept;
};

// 2026-12-25, as days since 1970.
[[nodiscard]] std::optional<std::int64_t> parse_date(std::string_view text);
// 10:30, 10:30:15 or 10:30:15.250
[[nodiscard]] std::optional<moment> parse_time_of_day(std::string_view text);
// A date, perhaps with 'T' or a space and a time, perhaps with Z or +01:00. Without a zone it is
// UTC.
[[nodiscard]] std::optional<moment> parse_timestamp(std::string_view text);

}  // namespace keyway
