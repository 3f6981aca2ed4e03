// Writes dates and times as ISO 8601 does. A `unit` is a number of ticks in a second: 1000 to 1e9.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "options/iso_time.hpp"

namespace keyway {

// Each gives none outside the years 0 to 9999, or outside the day. The last has no zone.
[[nodiscard]] std::optional<std::string> date_text(std::int64_t days);
[[nodiscard]] std::optional<std::string> time_of_day_text(std::int64_t ticks, std::int64_t unit);
[[nodiscard]] std::optional<std::string> timestamp_text(std::int64_t ticks, std::int64_t unit);

// 2027-01-15T03:00:00Z for milliseconds since 1970, with a fraction only if `is_exact` needs one.
[[nodiscard]] std::string utc_text(std::int64_t milliseconds, bool is_exact = false);

}  // namespace keyway
