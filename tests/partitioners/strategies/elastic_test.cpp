#include <array>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Elastic, EqualsItsFunctionUpToItsBase) {
  for (const std::string function : {"murmur2", "crc32", "fnv1a"}) {
    const loaded elastic("elastic:base=12,function=" + function);
    const loaded plain(function);
    random_cases cases;
    for (int round = 0; round < 20'000; ++round) {
      const std::string_view key = cases.key();
      ASSERT_EQ(elastic(key, 12), plain(key, 12)) << function;
      ASSERT_EQ(elastic(key, 7), plain(key, 7)) << function;
    }
  }
}

TEST(Elastic, MovesTheFewestOfAMillionKeysAndOnlyToNewPartitions) {
  constexpr int keys = 1'000'000;
  constexpr std::array counts{12, 13, 16, 24, 100};
  const loaded elastic("elastic:base=12");
  const loaded murmur2("murmur2");
  std::array<int, counts.size()> moved{};
  for (int number = 0; number < keys; ++number) {
    const std::string key = "customer-" + std::to_string(number);
    int home = elastic(key, counts[0]);
    ASSERT_EQ(home, murmur2(key, counts[0]));
    for (std::size_t step = 1; step < counts.size(); ++step) {
      const int next = elastic(key, counts[step]);
      if (next == home) continue;
      ASSERT_GE(next, counts[step - 1]) << key;
      ++moved[step];
      home = next;
    }
  }
  for (std::size_t step = 1; step < counts.size(); ++step) {
    const double least = 1.0 * keys * (counts[step] - counts[step - 1]) / counts[step];
    EXPECT_NEAR(moved[step], least, 0.03 * least) << counts[step];
  }
}

TEST(Elastic, ScattersEmptyKeysOnlyOnRequest) {
  EXPECT_THAT(loaded("elastic:base=4,function=crc32,records=1").sequence(8, 4, key_view("")),
              Each(0));
  EXPECT_THAT(loaded("elastic:base=4,empty-keys=as-null,records=1").loads(8, 4, key_view("")),
              Each(2));
}

TEST(Elastic, NeedsABase) { EXPECT_THAT(refusal_of("elastic"), HasSubstr("elastic:base=")); }

}  // namespace
}  // namespace keyway::test
