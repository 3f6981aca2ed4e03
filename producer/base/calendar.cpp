#include "base/calendar.hpp"

#include <fmt/core.h>

#include <chrono>

namespace keyway {

std::optional<std::string> date_text(std::int64_t days) {
  constexpr std::int64_t year_0 = -719'528;
  constexpr std::int64_t year_10000 = 2'932'897;
  if (days < year_0 || days >= year_10000) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::optional<std::string> time_of_day_text(std::int64_t ticks, std::int64_t unit) {
  const std::int64_t seconds = ticks / unit;
  if (ticks < 0 || seconds >= seconds_a_day) return std::nullopt;
  return fmt::format("{:02}:{:02}:{:02}.{}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     std::to_string(unit + (ticks % unit)).substr(1));
}

std::optional<std::string> timestamp_text(std::int64_t ticks, std::int64_t unit) {
  const std::int64_t a_day = seconds_a_day * unit;
  const std::int64_t rest = ticks % a_day;
  const auto date = date_text((ticks / a_day) - (rest < 0 ? 1 : 0));
  const auto time = time_of_day_text(rest < 0 ? rest + a_day : rest, unit);
  return date && time ? std::optional(*date + 'T' + *time) : std::nullopt;
}

std::string utc_text(std::int64_t milliseconds, bool is_exact) {
  const auto text = timestamp_text(milliseconds, 1000);
  if (!text) return std::to_string(milliseconds);
  return text->substr(0, is_exact && milliseconds % 1000 != 0 ? text->size() : 19) + 'Z';
}

}  // namespace keyway
