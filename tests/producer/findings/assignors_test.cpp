#include "findings/assignors.hpp"

#include <algorithm>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

ownership fresh(assignor method, std::uint32_t members, int partitions) {
  return assign({.method = method, .members = members}, partition_count(partitions),
                partition_count(partitions));
}

// The examples in the Javadoc of Kafka's RangeAssignor and RoundRobinAssignor, for one topic.
TEST(Assignors, GiveTheOddPartitionsToTheFirstMembers) {
  EXPECT_THAT(fresh(assignor::range, 2, 3), ElementsAre(0, 0, 1));
  EXPECT_THAT(fresh(assignor::round_robin, 2, 3), ElementsAre(0, 1, 0));
}

TEST(Assignors, AreEvenAndThoseWithHistoryKeepOldPartitionsOnGrowth) {
  split_mix random(11);
  for (int round = 0; round < 500; ++round) {
    const group_shape group{.method = static_cast<assignor>(random.below(5)),
                            .members = 1 + random.below(12)};
    const partition_count start(1 + static_cast<int>(random.below(30)));
    const partition_count count(start.value() + static_cast<int>(random.below(30)));
    std::vector<int> owned(group.members);
    const ownership owners = assign(group, start, count);
    for (const std::uint32_t owner : owners) ++owned.at(owner);
    ASSERT_EQ(owners.size(), count.unsigned_value());
    ASSERT_LE(std::ranges::max(owned) - std::ranges::min(owned), 1);
    ASSERT_TRUE(!keeps_history(group.method) || on_growth(group, start, count).most == 0);
  }
}

TEST(Assignors, HandoversSpanEveryPlaceThatAMembersIdCanSortTo) {
  for (const assignor method : {assignor::range, assignor::round_robin}) {
    for (std::uint32_t members = 1; members < 8; ++members) {
      for (int partitions = 1; partitions < 25; ++partitions) {
        const ownership before = fresh(method, members, partitions);
        const ownership after = fresh(method, members + 1, partitions);
        std::vector<std::uint32_t> moved(members + 1);
        for (std::uint32_t newcomer = 0; newcomer <= members; ++newcomer) {
          for (std::size_t at = 0; at < before.size(); ++at) {
            if (after[at] != before[at] + (before[at] >= newcomer ? 1 : 0)) ++moved[newcomer];
          }
        }
        const handover join =
            on_join({.method = method, .members = members}, partition_count(partitions));
        ASSERT_EQ(join.least, std::ranges::min(moved));
        ASSERT_EQ(join.most, std::ranges::max(moved));
      }
    }
  }
}

}  // namespace
}  // namespace keyway::test
