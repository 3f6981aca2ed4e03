#include <map>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(KeyRules, PinKeepsEachKeyOnOneOfItsPartitionsAtAnyCount) {
  loaded pinned("murmur2:pin=big/*@8-10+2");
  pinned.down = {9};
  std::map<int, int> loads;
  for (int number = 0; number < 4000; ++number) {
    const std::string key = "big/" + std::to_string(number);
    ++loads[pinned(key, 12)];
    ASSERT_EQ(pinned(key, 12), pinned(key, 500));
  }
  // Five standard deviations are 137.
  const auto fair = [](int partition) {
    return testing::Pair(partition, AllOf(testing::Gt(860), testing::Lt(1140)));
  };
  EXPECT_THAT(loads, ElementsAre(fair(2), fair(8), fair(9), fair(10)));
}

TEST(KeyRules, SpreadTakesItsAvailablePartitionsInTurn) {
  loaded spread("hash:spread=hot@0+2+3");
  EXPECT_THAT(spread.loads(300, 5, key_view("hot")), ElementsAre(100, 0, 100, 100, 0));
  spread.down = {2};
  EXPECT_THAT(spread.loads(300, 5, key_view("hot")), ElementsAre(150, 0, 0, 150, 0));
  EXPECT_TRUE(spread.asked.scatters(key_view("hot")));
  EXPECT_FALSE(spread.asked.scatters(key_view("hotter")));
}

TEST(KeyRules, MoveNoOtherKey) {
  const loaded with_rules("elastic:base=12,pin=vip@3;big/*@4-5,spread=hot@0-3");
  const loaded without("elastic:base=12");
  random_cases cases;
  for (int round = 0; round < 20'000; ++round) {
    const std::string_view key = cases.key();
    ASSERT_EQ(with_rules(key, 16), without(key, 16));
  }
  for (const char* near : {"vi", "vip2", "big", "Hot"})
    EXPECT_EQ(with_rules(near, 16), without(near, 16));
}

TEST(KeyRules, ExactBeatsPrefixAndLongerBeatsShorter) {
  const loaded rules("hash:pin=a*@1;abc@3;me@x.org@4;star%2A@5,spread=ab*@2,delimiter=b");
  EXPECT_EQ(rules("a", 9), 1);
  EXPECT_EQ(rules("abcd", 9), 2);
  EXPECT_EQ(rules("abc", 9), 3);
  EXPECT_EQ(rules("me@x.org", 9), 4);
  EXPECT_EQ(rules("star*", 9), 5);
}

TEST(KeyRules, NeverMatchANullKey) {
  const loaded rules("hash:pin=*@1,records=1");
  EXPECT_EQ(rules("", 3), 1);
  EXPECT_THAT(rules.loads(30, 3), Each(10));
}

TEST(KeyRules, FailOnlyTheirOwnKeysIfAPartitionIsMissing) {
  const loaded pinned("murmur2:pin=vip@0+15");
  EXPECT_EQ(pinned("vip", 15), KEYWAY_NO_PARTITION);
  EXPECT_THAT(pinned.asked.logged_error(), HasSubstr("names partition 15, but there are only 15"));
  EXPECT_EQ(pinned("TT0124", 15), 10);
}

TEST(KeyRules, WithAHoldUseTheirLeadingEntriesThatExist) {
  const loaded held("murmur2:pin=big/*@3+12+13+5,spread=hot@1+2+12,hold=12@2020-01-01T00:00Z");
  for (int number = 0; number < 300; ++number) {
    const std::string key = "big/" + std::to_string(number);
    ASSERT_EQ(held(key, 12), 3);
    ASSERT_EQ(held(key, 13), loaded("murmur2:pin=big/*@3+12")(key, 13));
    ASSERT_EQ(held(key, 14), loaded("murmur2:pin=big/*@3+12+13+5")(key, 14));
  }
  EXPECT_THAT(held.sequence(10, 12, key_view("hot")), Each(testing::AnyOf(1, 2)));
}

TEST(KeyRules, WithAHoldGiveWayToTheNextRuleOrTheHash) {
  const std::string rules = "murmur2:pin=TT0124@14;TT*@13;UU1@12;U*@4";
  const loaded ended(rules + ",hold=12@2020-01-01T00:00Z");
  EXPECT_EQ(ended("TT0124", 12), loaded("murmur2")("TT0124", 12));
  EXPECT_EQ(ended("TT0124", 14), 13);
  EXPECT_EQ(ended("TT0124", 15), 14);
  EXPECT_EQ(ended("UU1", 12), 4);
  EXPECT_EQ(loaded(rules + ",hold=12@2200-01-01T00:00Z")("UU1", 16), 4);
}

TEST(KeyRules, RefuseWhatIsUnclear) {
  EXPECT_THAT(refusal_of("hash:pin=vip"), HasSubstr("KEY@PARTITIONS"));
  EXPECT_THAT(refusal_of("hash:pin=vip@"), HasSubstr("joined by '+'"));
  EXPECT_THAT(refusal_of("hash:pin=vip@3-1"), HasSubstr("lower partition first"));
  EXPECT_THAT(refusal_of("hash:pin=vip@1-3+2"), HasSubstr("partition 2 twice"));
  EXPECT_THAT(refusal_of("hash:pin=a@1;%61@2"), HasSubstr("same key"));
  EXPECT_THAT(refusal_of("hash:pin=a@1,spread=a@2"), HasSubstr("both name"));
  EXPECT_THAT(refusal_of("hash:pin=b@0;a@0-1999999"), HasSubstr("over 2000000"));
}

}  // namespace
}  // namespace keyway::test
