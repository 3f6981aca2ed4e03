// Dates and times as ISO 8601 writes them. A `unit` is a number of ticks in a second: 1000 to 1e9.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace keyway {

// Since 1970, or since midnight.
struct moment {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;

  // None if it falls between two ticks, or does not fit.
  [[nodiscard]] std::optional<std::int64_t> in_ticks(std::int64_t unit) const noexcept;
};

// 2026-12-25, as days since 1970.
[[nodiscard]] std::optional<std::int64_t> parse_date(std::string_view text);
// 10:30, 10:30:15 or 10:30:15.250
[[nodiscard]] std::optional<moment> parse_time_of_day(std::string_view text);
// A date, perhaps with 'T' or a space and a time, perhaps with Z or +01:00. Without a zone it is
// UTC.
[[nodiscard]] std::optional<moment> parse_timestamp(std::string_view text);

// Each gives none outside the years 0 to 9999, or outside the day. The last has no zone.
[[nodiscard]] std::optional<std::string> date_text(std::int64_t days);
[[nodiscard]] std::optional<std::string> time_of_day_text(std::int64_t ticks, std::int64_t unit);
[[nodiscard]] std::optional<std::string> timestamp_text(std::int64_t ticks, std::int64_t unit);

}  // namespace keyway
