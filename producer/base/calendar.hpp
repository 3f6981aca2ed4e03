// Writes dates and times in ISO 8601.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "options/iso_time.hpp"

namespace keyway {

// `unit` is the number of ticks in a second, from 1000 to 1e9. Each function returns none for a
// date outside the years 0 to 9999, or a time outside the day. timestamp_text() writes no time
// zone.
[[nodiscard]] std::optional<std::string> date_text(std::int64_t days);
[[nodiscard]] std::optional<std::string> time_of_day_text(std::int64_t ticks, std::int64_t unit);
[[nodiscard]] std::optional<std::string> timestamp_text(std::int64_t ticks, std::int64_t unit);

// Writes milliseconds since 1970 like 2027-01-15T03:00:00Z. With `is_exact`, it adds any fraction.
[[nodiscard]] std::string utc_text(std::int64_t milliseconds, bool is_exact = false);

}  // namespace keyway
