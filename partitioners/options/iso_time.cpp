#include "options/iso_time.hpp"

#include <chrono>

#include "options/option_text.hpp"

namespace keyway {
namespace {

constexpr std::int64_t nanoseconds_a_second = 1'000'000'000;

// Returns the number that the `size` characters at `at` spell, or -1 if they are not all digits.
int digits_at(std::string_view text, std::size_t at, std::size_t size) {
  if (at + size > text.size()) return -1;
  const auto number = parse_unsigned(text.substr(at, size));
  return number ? static_cast<int>(*number) : -1;
}

// Parses Z, +01, +0100 or +01:00, and returns the offset in seconds.
std::optional<std::int64_t> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z") return 0;
  const bool has_minutes = text.size() == 5 || (text.size() == 6 && text[3] == ':');
  const int hours = digits_at(text, 1, 2);
  const int minutes = has_minutes ? digits_at(text, text.size() - 2, 2) : 0;
  if ((text[0] != '+' && text[0] != '-') || (!has_minutes && text.size() != 3) || hours < 0 ||
      hours > 23 || minutes < 0 || minutes > 59) {
    return std::nullopt;
  }
  return (text[0] == '-' ? -60 : 60) * ((60 * hours) + minutes);
}

}  // namespace

std::optional<std::int64_t> moment::in_ticks(std::int64_t unit) const noexcept {
  const std::int64_t tick = nanoseconds_a_second / unit;
  std::int64_t ticks = 0;
  if (nanoseconds % tick != 0 || __builtin_mul_overflow(seconds, unit, &ticks) ||
      __builtin_add_overflow(ticks, nanoseconds / tick, &ticks)) {
    return std::nullopt;
  }
  return ticks;
}

std::optional<std::int64_t> parse_date(std::string_view text) {
  using namespace std::chrono;
  const int years = digits_at(text, 0, 4);
  const int months = digits_at(text, 5, 2);
  const int days = digits_at(text, 8, 2);
  if (text.size() != 10 || text[4] != '-' || text[7] != '-' || years < 0 || months < 0 || days < 0)
    return std::nullopt;
  const year_month_day date = year(years) / months / days;
  return date.ok() ? std::optional(sys_days(date).time_since_epoch().count()) : std::nullopt;
}

std::optional<moment> parse_time_of_day(std::string_view text) {
  const int hours = digits_at(text, 0, 2);
  const int minutes = digits_at(text, 3, 2);
  const int seconds = text.size() == 5 ? 0 : digits_at(text, 6, 2);
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59 ||
      text[2] != ':' || (text.size() > 5 && text[5] != ':')) {
    return std::nullopt;
  }
  moment found{.seconds = (3600 * hours) + (60 * minutes) + seconds};
  if (text.size() <= 8) return found;
  const std::size_t places = text.size() - 9;
  if (text[8] != '.' || places > 9 || digits_at(text, 9, places) < 0) return std::nullopt;
  found.nanoseconds = digits_at(text, 9, places);
  for (std::size_t place = places; place < 9; ++place) found.nanoseconds *= 10;
  return found;
}

std::optional<moment> parse_timestamp(std::string_view text) {
  const auto days = parse_date(text.substr(0, 10));
  if (!days) return std::nullopt;
  if (text.size() == 10) return moment{.seconds = *days * seconds_a_day};
  if (text[10] != 'T' && text[10] != 't' && text[10] != ' ') return std::nullopt;
  text.remove_prefix(11);
  const std::size_t zone_at = std::min(text.find_first_of("Zz+- "), text.size());
  auto time = parse_time_of_day(text.substr(0, zone_at));
  const auto zone = parse_zone(trim(text.substr(zone_at)));
  if (!time || !zone) return std::nullopt;
  time->seconds += (*days * seconds_a_day) - *zone;
  return time;
}

}  // namespace keyway
