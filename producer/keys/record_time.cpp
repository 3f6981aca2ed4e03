#include "keys/record_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "keys/field_names.hpp"
#include "options/iso_time.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

record_time either_way(std::int64_t time) { return {.month_first = time, .day_first = time}; }

std::int64_t in_milliseconds(const std::optional<moment>& time) {
  if (!time || time->seconds < 0) return record_time::unreadable;
  return (1000 * time->seconds) + (time->nanoseconds / 1'000'000);
}

// Reads 20261201, with or without a time to the hour, minute, second or millisecond. As a count
// since 1970, such a number would be in the future, or in the 1970s.
std::int64_t compact_time(std::string_view digits) {
  const std::size_t size = digits.size();
  if (!digits.starts_with("20")) return record_time::unreadable;
  static const std::string tomorrow = std::to_string((wall_clock_ms() / 1000) + 86'400);
  if (size != 8 && size != 12 && size != 14 && size != 17 && (size != 10 || digits < tomorrow))
    return record_time::unreadable;
  const std::string full = fmt::format("{:0<17}", digits);
  const auto part = [&](std::size_t at, std::size_t width) {
    return std::string_view(full).substr(at, width);
  };
  return in_milliseconds(
      parse_timestamp(fmt::format("{}-{}-{}T{}:{}:{}.{}", part(0, 4), part(4, 2), part(6, 2),
                                  part(8, 2), part(10, 2), part(12, 2), part(14, 3))));
}

// Returns -1 unless the first eight bytes are digits. Each step joins the neighbouring numbers,
// which is several times as fast as taking one digit after another.
std::int64_t eight_digits(std::string_view text) noexcept {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101U;
  std::uint64_t parts = 0;
  std::memcpy(&parts, text.data(), sizeof parts);
  parts ^= '0' * ones;
  if (((parts | (parts + (6 * ones))) & (0xf0U * ones)) != 0) return -1;
  parts = ((parts * 10) + (parts >> 8U)) & 0x00ff'00ff'00ff'00ffU;
  parts = ((parts * 100) + (parts >> 16U)) & 0x0000'ffff'0000'ffffU;
  return static_cast<std::uint32_t>((parts * 10'000) + (parts >> 32U));
}

// The size of the number tells its unit, for any time from 1973 to 2286.
template <class Number>
std::int64_t epoch_time(Number ticks) {
  constexpr std::int64_t earliest_second = 100'000'000;
  constexpr std::int64_t earliest = 1000 * earliest_second;
  constexpr std::int64_t latest = 100 * earliest;
  if (ticks < Number{earliest_second}) return record_time::unreadable;
  if (ticks < Number{earliest}) ticks *= 1000;
  for (int unit = 0; unit < 2 && ticks >= Number{1000 * earliest}; ++unit) ticks /= 1000;
  return ticks < Number{latest} ? static_cast<std::int64_t>(ticks) : record_time::unreadable;
}

std::optional<std::int64_t> numeric_time(std::string_view text) {
  if (const auto whole = number_in<std::uint64_t>(text)) {
    const std::int64_t compact = compact_time(text);
    return compact >= 0 ? compact : epoch_time(*whole);
  }
  const auto real =
      text.find_first_of(decimal_digits) == 0 ? number_in<double>(text) : std::nullopt;
  if (!real) return std::nullopt;
  // A spreadsheet that writes 1.797E+12 has rounded the time to days.
  const std::size_t exponent = text.find_first_of("eE");
  return exponent < 11 ? record_time::unreadable : epoch_time(*real);
}

// Takes a written date and time apart, in whatever order its parts come.
class time_words {
 public:
  explicit time_words(std::string_view text) {
    // Java and JavaScript add the zone's name after its offset.
    for (rest_ = text.substr(0, text.find_first_of("[(")); is_sound_ && !rest_.empty();) {
      const char next = ascii_lower(rest_.front());
      if (next >= 'a' && next <= 'z') {
        take_word();
      } else if (decimal_digits.find(next) != std::string_view::npos) {
        take_number();
      } else if ((next == '+' || next == '-') && clock_) {
        take_offset();
      } else {
        has_dots_ = has_dots_ || next == '.';
        is_sound_ = std::string_view(" ,./-_").find(next) != std::string_view::npos;
        rest_.remove_prefix(1);
      }
    }
  }

  [[nodiscard]] record_time time() const {
    if (!is_sound_ || numbers_.size() != (month_ == 0 ? 3U : 2U))
      return either_way(record_time::unreadable);
    const bool has_year_first = numbers_[0] > 31;
    if (month_ != 0)
      return either_way(
          at(numbers_[has_year_first ? 0 : 1], month_, numbers_[has_year_first ? 1 : 0]));
    if (has_year_first) return either_way(at(numbers_[0], numbers_[1], numbers_[2]));
    const std::int64_t day_first = at(numbers_[2], numbers_[1], numbers_[0]);
    // No country writes dots with the month first.
    return {.month_first = has_dots_ ? day_first : at(numbers_[2], numbers_[0], numbers_[1]),
            .day_first = day_first};
  }

 private:
  std::string_view take(std::string_view allowed) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(allowed));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void take_word() {
    constexpr std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};
    constexpr std::array<std::string_view, 9> fillers{"mon", "tue", "wed", "thu", "fri",
                                                      "sat", "sun", "t",   "at"};
    // Names that several zones share, such as CST and IST, are left out.
    constexpr auto zones = std::to_array<std::pair<std::string_view, int>>({{"z", 0},
                                                                            {"utc", 0},
                                                                            {"gmt", 0},
                                                                            {"cet", 1},
                                                                            {"cest", 2},
                                                                            {"eet", 2},
                                                                            {"eest", 3},
                                                                            {"jst", 9},
                                                                            {"est", -5},
                                                                            {"edt", -4},
                                                                            {"mst", -7},
                                                                            {"mdt", -6},
                                                                            {"pst", -8},
                                                                            {"pdt", -7}});
    std::string word(take("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    std::ranges::transform(word, word.begin(), ascii_lower);
    const std::string_view start = std::string_view(word).substr(0, 3);
    if (const auto* month = std::ranges::find(months, start); month != months.end()) {
      month_ = static_cast<int>(month - months.begin()) + 1;
    } else if ((word == "am" || word == "pm") && clock_) {
      constexpr std::int64_t half = seconds_a_day / 2;
      clock_->seconds = (clock_->seconds % half) + (word == "pm" ? half : 0);
    } else if (const auto* zone =
                   std::ranges::find(zones, word, &std::pair<std::string_view, int>::first);
               zone != zones.end()) {
      if (!offset_) offset_ = 3600 * zone->second;
    } else {
      // Go writes any zone's name after its offset.
      is_sound_ = offset_ || std::ranges::find(fillers, start) != fillers.end();
    }
  }

  void take_number() {
    const std::size_t size = std::min(rest_.find_first_not_of(decimal_digits), rest_.size());
    if (rest_.substr(size).starts_with(':') && !clock_) {
      std::string text = (size == 1 ? "0" : "") + std::string(take("0123456789:"));
      if (rest_.find_first_of(".,") == 0 && rest_.find_first_of(decimal_digits) == 1) {
        rest_.remove_prefix(1);
        text += '.' + std::string(take(decimal_digits));
      }
      is_sound_ = (clock_ = parse_time_of_day(text)).has_value();
      return;
    }
    const std::string_view digits = take(decimal_digits);
    const int number = number_in<int>(digits).value_or(0);
    if (size == 8 && numbers_.empty()) {
      numbers_ = {number / 10'000, number / 100 % 100, number % 100};
    } else if (size == 6 && !clock_) {
      clock_ = parse_time_of_day(
          fmt::format("{}:{}:{}", digits.substr(0, 2), digits.substr(2, 2), digits.substr(4)));
      is_sound_ = clock_.has_value();
    } else {
      is_sound_ = size <= 4;
      numbers_.push_back(number);
    }
  }

  void take_offset() {
    const int sign = rest_.front() == '-' ? -1 : 1;
    rest_.remove_prefix(1);
    std::string digits(take("0123456789:"));
    std::erase(digits, ':');
    const int number = number_in<int>(digits).value_or(0);
    is_sound_ = !digits.empty() && digits.size() <= 4;
    if (is_sound_)
      offset_ = sign * (digits.size() <= 2 ? 3600 * number
                                           : (3600 * (number / 100)) + (60 * (number % 100)));
  }

  [[nodiscard]] std::int64_t at(int years, int months, int days) const {
    using namespace std::chrono;
    if (months > 12 || days > 31) return record_time::unreadable;
    const year_month_day date = year(years < 100 ? years + 2000 : years) / months / days;
    if (!date.ok()) return record_time::unreadable;
    moment time = clock_.value_or(moment());
    time.seconds +=
        (sys_days(date).time_since_epoch().count() * seconds_a_day) - offset_.value_or(0);
    return in_milliseconds(time);
  }

  std::string_view rest_;
  bool is_sound_ = true;
  bool has_dots_ = false;
  std::vector<int> numbers_;
  int month_ = 0;  // It is set only if the month is a word.
  std::optional<moment> clock_;
  std::optional<int> offset_;
};

[[gnu::noinline]] record_time any_time(std::string_view text) {
  constexpr std::array<std::string_view, 9> no_time{"",    "-1",  "0",    "null",       "\\N",
                                                    "NaN", "NaT", "None", "NOT_PRESENT"};
  text = trim(text);
  const std::optional<std::int64_t> number = numeric_time(text);
  if (number && *number >= 0) return either_way(*number);
  if (std::ranges::any_of(no_time, [&](std::string_view word) { return same_name(text, word); }))
    return {};
  if (number || text.size() > 100) return either_way(record_time::unreadable);
  if (const auto time = parse_timestamp(text)) return either_way(in_milliseconds(time));
  return time_words(text).time();
}

}  // namespace

record_time read_record_time(std::string_view text) {
  // Kafka's own milliseconds have 13 digits from 2001 to 2286, as no compact date does.
  if (text.size() == 13 && text[0] != '0') {
    const std::int64_t front = eight_digits(text);
    const std::int64_t back = eight_digits(text.substr(5));
    if (front >= 0 && back >= 0) return either_way((front / 1000 * 100'000'000) + back);
  }
  return any_time(text);
}

}  // namespace keyway
