#include <gmock/gmock.h>

#include <ctime>
#include <random>

#include "base/calendar.hpp"
#include "decode/decimal.hpp"
#include "keys/key_type.hpp"

namespace keyway::test {
namespace {

TEST(Calendar, AgreesWithGmtimeBothWays) {
  std::mt19937_64 draw(1);
  for (int round = 0; round < 5000; ++round) {
    // From the year 1019 to 9892.
    const auto seconds = static_cast<std::time_t>(draw() % 280'000'000'000) - 30'000'000'000;
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S.007", &parts);
    ASSERT_EQ(timestamp_text((1000 * seconds) + 7, 1000), text.data());
    ASSERT_EQ(parse_timestamp(text.data()).value_or(moment()).in_ticks(1000), (1000 * seconds) + 7);
  }
}

TEST(Calendar, TakesZonesAndRefusesWhatIsNoTime) {
  for (const char* text : {"1970-01-01T01:00Z", "1970-01-01 06:30:00+05:30", "1969-12-31t23:00-02",
                           "1970-01-01 03:00:00.000 +0200"}) {
    EXPECT_EQ(parse_timestamp(text).value_or(moment()).in_ticks(1000), 3'600'000) << text;
  }
  for (const char* text : {"", "1970", "1970-13-01", "2025-02-29", "1970-01-01T",
                           "1970-01-01T24:00", "1970-01-01T10:00:0", "1970-01-01T10:00:00.",
                           "1970-01-01T10:00+1", "1970-01-01T10:00:00.1234567891", "1970/01/01"}) {
    EXPECT_FALSE(parse_timestamp(text)) << text;
  }
  EXPECT_FALSE((moment{.seconds = 0, .nanoseconds = 1500}).in_ticks(1'000'000));
  EXPECT_FALSE((moment{.seconds = 10'000'000'000}).in_ticks(1'000'000'000));
  EXPECT_FALSE(timestamp_text(INT64_MIN, 1000));
  EXPECT_FALSE(date_text(INT32_MAX));
}

// The bytes are those of Python's int.to_bytes(signed=True).
TEST(Decimal, IsTwosComplementInTheFewestBytes) {
  for (const auto& [text, hex] :
       std::map<std::string, std::string>{{"0.00", "00"},
                                          {"1.27", "7f"},
                                          {"1.28", "0080"},
                                          {"-1.28", "80"},
                                          {"-1.29", "ff7f"},
                                          {"-0.01", "ff"},
                                          {"184467440737095516.16", "010000000000000000"}}) {
    EXPECT_EQ(parse_decimal(text).value_or(decimal()).unscaled(2), from_hex(hex)) << text;
    EXPECT_EQ(decimal_text(from_hex(hex).value_or(""), 2), text);
  }
  EXPECT_EQ(parse_decimal("-1.50"), parse_decimal("-015E-1"));
  EXPECT_EQ(parse_decimal("-0"), parse_decimal(".0"));
  EXPECT_EQ(parse_decimal("-9223372036854775808").value_or(decimal()).integer(), INT64_MIN);
  EXPECT_FALSE(parse_decimal("9223372036854775808").value_or(decimal()).integer());
  EXPECT_FALSE(parse_decimal("1e999999999").value_or(decimal()).unscaled(0));
  for (const char* text : {"", "-", ".", "1.2.3", "1e", "1,5", "0x1"})
    EXPECT_FALSE(parse_decimal(text));
}

}  // namespace
}  // namespace keyway::test
