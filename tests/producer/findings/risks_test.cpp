#include "findings/risks.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "hashing/split_mix.hpp"

namespace keyway {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

growth_facts harmless_growth() {
  const partition_count from(12);
  return {.topic = {.name = "orders", .brokers = {1, 2, 3}, .state_replicas = {1, 2, 3}},
          .change = {.source = partitioner("elastic", from),
                     .step = {from, partition_count(16)},
                     .keeps_order = true}};
}

std::vector<std::string_view> stopping_risks(const growth_facts& facts) {
  std::vector<std::string_view> names;
  for (const growth_risk& risk : risks_of(facts)) {
    if (risk.stops) names.push_back(risk.name());
  }
  return names;
}

TEST(Risks, NoneIsObservedInAHarmlessGrowth) {
  for (const growth_risk& risk : risks_of(harmless_growth()))
    EXPECT_FALSE(risk.was_observed() || risk.stops) << risk.name();
}

TEST(Risks, AStateTopicNeedsNoMoreReplicasThanThereAreBrokers) {
  growth_facts facts = harmless_growth();
  facts.topic.state_replicas = {1, 2};
  EXPECT_THAT(stopping_risks(facts), ElementsAre("state_replicas"));
  facts.topic.brokers = {1, 2};
  EXPECT_THAT(stopping_risks(facts), IsEmpty());
}

TEST(Risks, IgnoringOneGroupDoesNotExcuseAnother) {
  growth_facts facts = harmless_growth();
  facts.topic.share_groups = {"a", "b"};
  facts.way.ignored_groups = {"a"};
  EXPECT_THAT(stopping_risks(facts), ElementsAre("share_groups"));
  facts.way.ignored_groups = {"a", "b"};
  EXPECT_THAT(stopping_risks(facts), IsEmpty());
}

TEST(Risks, EachHarmStopsAGrowthWhateverElseIsSoAndADrainCuresOnlyDisorder) {
  struct harm {
    std::string_view name;
    bool is_cured_by_drain;
    std::function<void(growth_facts&)> cause;
  };
  const std::vector<harm> harms{
      {"compacted", false, [](auto& facts) { facts.topic.is_compacted = true; }},
      {"streams", false, [](auto& facts) { facts.topic.streams = {{"app", {}}}; }},
      {"share_groups", false, [](auto& facts) { facts.topic.share_groups = {"jobs"}; }},
      {"below_min_insync", false, [](auto& facts) { facts.topic.below_min_in_sync = {3}; }},
      {"state_replicas", false, [](auto& facts) { facts.topic.state_replicas = {1}; }},
      {"unchecked", false, [](auto& facts) { facts.topic.unanswered = {"denied"}; }},
      {"order", true, [](auto& facts) { facts.change.keeps_order = false; }},
      {"mixed_partitioners", true, [](auto& facts) { facts.change.foreign_writers = {"crc32"}; }}};
  const growth_facts harmless = harmless_growth();
  split_mix random(11);
  for (int trial = 0; trial < 500; ++trial) {
    growth_facts facts = harmless;
    facts.way.drains = random.next() % 2 == 0;
    std::vector<std::string_view> expected;
    for (const harm& each : harms) {
      if (random.next() % 3 != 0) continue;
      each.cause(facts);
      if (!each.is_cured_by_drain || !facts.way.drains) expected.push_back(each.name);
    }
    EXPECT_EQ(stopping_risks(facts), expected);
    EXPECT_EQ(risks_of(facts).front().stops, !expected.empty());
  }
}

}  // namespace
}  // namespace keyway
