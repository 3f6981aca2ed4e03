#include "findings/diagnosis.hpp"

#include <gmock/gmock.h>

namespace keyway::test {
namespace {

// Six even partitions, led in turn by three brokers. Each of three members keeps up with two.
class Diagnosis : public testing::Test {
 protected:
  Diagnosis() {
    topic.brokers = 3;
    live_group& group = topic.groups.emplace_back();
    group.members = {"a", "b", "c"};
    for (std::size_t at = 0; at < 6; ++at) {
      live_partition& partition = topic.partitions.emplace_back();
      partition.leader = static_cast<std::int32_t>(at % 3);
      partition.sampled = {1000, 1000};
      partition.distinct_keys = 200;
      partition.top_keys = {{.key = "k", .size = {10, 10}}};
      group.positions.push_back(
          {.lag = 5, .advance = 100, .arrivals = 100, .is_behind = false, .owner = at / 2});
    }
  }

  void fall_behind(std::size_t partition, std::int64_t advance) {
    topic.groups[0].positions[partition].is_behind = true;
    topic.groups[0].positions[partition].advance = advance;
  }

  [[nodiscard]] std::vector<trouble> causes() const {
    std::vector<trouble> found;
    for (const live_finding& each : diagnose(topic)) found.push_back(each.cause);
    return found;
  }

  live_topic topic;
};

TEST_F(Diagnosis, AGroupThatIsCatchingUpIsWell) {
  fall_behind(1, 500);
  EXPECT_THAT(causes(), testing::IsEmpty());
}

TEST_F(Diagnosis, LagThatFollowsALeaderIsTheBrokers) {
  fall_behind(1, 10);
  fall_behind(4, 0);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::lagging_broker));
  EXPECT_EQ(diagnose(topic)[0].broker, 1);
}

TEST_F(Diagnosis, LagThatFollowsAnOwnerIsTheConsumers) {
  fall_behind(2, 0);
  fall_behind(3, 0);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::stuck_member));
  // Even where all that it owns has one leader.
  std::swap(topic.partitions[3].leader, topic.partitions[5].leader);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::stuck_member));
  fall_behind(2, 10);
  fall_behind(3, 10);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::slow_group));
}

TEST_F(Diagnosis, LagUnderAHotKeyIsTheKeys) {
  topic.partitions[4].sampled = {9000, 9000};
  topic.partitions[4].top_keys[0].size = {8000, 8000};
  fall_behind(4, 10);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::hot_key));
  fall_behind(4, 0);
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::hot_key, trouble::stuck_member));
}

TEST_F(Diagnosis, AnOwnedPartitionWithNoCommitIsNeverCalledWell) {
  live_position& silent = topic.groups[0].positions[2] = {
      .lag = {}, .advance = 0, .arrivals = 100, .uncommitted = 500, .owner = 1};
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::stuck_member));
  silent.arrivals = 0;
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::unknown_lag));
}

TEST_F(Diagnosis, ABrokerThatLeadsMostPartitionsIsOverloaded) {
  topic.partitions[1].leader = 0;
  EXPECT_THAT(causes(), testing::IsEmpty());
  topic.partitions[4].leader = 0;
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::busy_broker));
}

TEST_F(Diagnosis, APartitionWithRecordsAndNoOwnerIsAFinding) {
  live_position& orphan = topic.groups[0].positions[5] = {.lag = {}, .owner = {}};
  EXPECT_THAT(causes(), testing::IsEmpty());
  orphan.uncommitted = 1;
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::unowned_partitions));
  orphan = {.lag = 50, .is_behind = true, .owner = {}};
  EXPECT_THAT(causes(), testing::ElementsAre(trouble::unowned_partitions));
}

}  // namespace
}  // namespace keyway::test
