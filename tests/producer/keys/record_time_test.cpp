#include "keys/record_time.hpp"

#include <gtest/gtest.h>

namespace keyway::test {
namespace {

// date -d 2026-12-20T15:04:05Z +%s prints 1797779045.
constexpr std::int64_t to_the_second = 1'797'779'045'000;

TEST(RecordTime, TakesTenDigitsForAnHourOnlyIfTheyWouldBeSecondsInTheFuture) {
  EXPECT_EQ(read_record_time("2099122015").month_first, 4'101'462'000'000);
  EXPECT_EQ(read_record_time("1797122015").month_first, 1'797'122'015'000);
}

TEST(RecordTime, ReadsEachOfThirteenDigitsAndNoOtherByte) {
  for (std::size_t at = 1; at < 13; ++at) {
    for (const char letter : std::string_view("0123456789/:?@\xb5")) {
      const std::string text = std::string("1797779045123").replace(at, 1, 1, letter);
      const bool is_digit = letter >= '0' && letter <= '9';
      EXPECT_EQ(read_record_time(text).month_first,
                is_digit ? std::stoll(text) : record_time::unreadable)
          << text;
    }
  }
}

TEST(RecordTime, ReadsOneMomentInEverySpelling) {
  for (const char* text : {"1797779045",
                           "1797779045000",
                           "1797779045000000",
                           "1797779045000000000",
                           "1797779045.0",
                           "1.797779045000e+12",
                           "2026-12-20T15:04:05Z",
                           "2026-12-20 15:04:05 UTC",
                           "2026-12-20 16:04:05+01",
                           "2026-12-20 16:04:05 +0100 CET",
                           "2026-12-20T16:04:05+01:00[Europe/Paris]",
                           "2026/12/20 15:04:05",
                           "20261220150405",
                           "20261220150405000",
                           "20261220T150405Z",
                           "20.12.2026 15:04:05",
                           "Sun, 20 Dec 2026 15:04:05 GMT",
                           "Sun Dec 20 10:04:05 EST 2026",
                           "Dec 20, 2026, 3:04:05 PM",
                           "20-DEC-26 15:04:05",
                           "Sun Dec 20 2026 20:34:05 GMT+0530 (India Standard Time)",
                           " 1797779045 "}) {
    const record_time time = read_record_time(text);
    EXPECT_EQ(time.month_first, to_the_second) << text;
    EXPECT_EQ(time.day_first, to_the_second) << text;
  }
  for (const char* text :
       {"1797779045.25", "2026-12-20 15:04:05,250", "2026-12-20 15:04:05.250000 UTC"})
    EXPECT_EQ(read_record_time(text).month_first, to_the_second + 250) << text;
}

TEST(RecordTime, KeepsBothMeaningsOfADateWithSlashes) {
  constexpr std::int64_t a_day = 86'400'000;
  const record_time american = read_record_time("12/20/26 3:04:05 pm");
  EXPECT_EQ(american.month_first, to_the_second);
  EXPECT_EQ(american.day_first, record_time::unreadable);
  const record_time either = read_record_time("12/11/2026 15:04:05");
  EXPECT_EQ(either.month_first, to_the_second - (9 * a_day));
  EXPECT_EQ(either.day_first, to_the_second - (38 * a_day));
  EXPECT_EQ(read_record_time("12/12/2026 12:00 AM").day_first % a_day, 0);
}

TEST(RecordTime, TellsNoTimeFromATimeThatItCannotRead) {
  for (const char* text : {"", "-1", "NULL", "NaT"})
    EXPECT_EQ(read_record_time(text).month_first, record_time::absent) << text;
  for (const char* text : {"yesterday", "46376.6", "1.798E+12", "15:04:05", "2026-02-30 10:00",
                           "2026-12-20 25:00", "2026-12-20 10:00 IST", "99999999999999"}) {
    EXPECT_EQ(read_record_time(text).month_first, record_time::unreadable) << text;
    EXPECT_EQ(read_record_time(text).day_first, record_time::unreadable) << text;
  }
}

}  // namespace
}  // namespace keyway::test
