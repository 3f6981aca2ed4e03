#include "support/loaded.hpp"

namespace keyway::test {
namespace {

void expect_part(const std::string& options, std::string_view key, std::string_view part) {
  for (const std::string name : {"murmur2:", "hash:", "elastic:base=12,"}) {
    EXPECT_EQ(loaded(name + options)(key, 1'000'003), loaded(name + "records=1")(part, 1'000'003))
        << name << options << " on " << key;
  }
}

TEST(KeyPart, EndsAtTheFirstDelimiter) {
  expect_part("delimiter=/", "acme/orders/7", "acme");
  expect_part("delimiter=::", "a:b::c", "a:b");
  expect_part("delimiter=/", "whole", "whole");
  expect_part("delimiter=/", "/rest", "");
  expect_part("delimiter=%2C", "a,b", "a");
  expect_part("delimiter=%00", std::string_view("a\0b", 3), "a");
}

TEST(KeyPart, RangeIsCutToTheKeyAndComesBeforeTheDelimiter) {
  expect_part("range=2..5", "abcdefg", "cde");
  expect_part("range=5..", "abcdefg", "fg");
  expect_part("range=2..50", "abc", "c");
  expect_part("range=9..", "abc", "");
  expect_part("range=0..-2", "abcde", "abc");
  expect_part("range=2..-2", "abc", "");
  expect_part("range=0..-8", "abc", "");
  expect_part("range=2..,delimiter=/", "a/bc/d", "bc");
}

TEST(KeyPart, AnEmptyPartIsHashedEvenWhereEmptyKeysAreNull) {
  const loaded hash("librdkafka:delimiter=/");
  EXPECT_FALSE(hash.asked.scatters(key_view("/a")));
  EXPECT_EQ(hash("/a", 12), 0);
}

TEST(KeyPart, RefusesWhatItCannotRead) {
  for (const std::string range : {"5", "..5", "a..b", "-1..2", "1...3", "0..99999999999"}) {
    EXPECT_THAT(refusal_of("hash:range=" + range), HasSubstr("START..END"));
  }
  EXPECT_THAT(refusal_of("hash:range=3..3"), HasSubstr("the range is empty"));
  EXPECT_THAT(refusal_of("hash:delimiter=%"), HasSubstr("%25"));
}

}  // namespace
}  // namespace keyway::test
