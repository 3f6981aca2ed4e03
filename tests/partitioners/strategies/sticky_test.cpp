#include "support/loaded.hpp"

namespace keyway::test {
namespace {

std::vector<int> run_lengths(const std::vector<int>& partitions) {
  std::vector<int> lengths;
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    if (at == 0 || partitions[at] != partitions[at - 1]) lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

TEST(Sticky, MovesOnOnceItsBytesAreUsedUp) {
  loaded sticky("sticky");
  sticky.record_size = 1000;
  EXPECT_THAT(run_lengths(sticky.sequence(51, 4, key_view("ignored"))), ElementsAre(17, 17, 17));
}

TEST(Sticky, CountsRecordsWhereTheHostTellsNoSize) {
  EXPECT_THAT(run_lengths(loaded("sticky").sequence(250, 4)), ElementsAre(100, 100, 50));
}

TEST(Sticky, MovesOnEvenIfRecordsHaveNoBytes) {
  loaded sticky("sticky:bytes=10");
  sticky.record_size = 0;
  EXPECT_THAT(sticky.loads(40, 4), Each(10));
}

TEST(Sticky, LeavesAPartitionThatLosesItsLeader) {
  loaded sticky("sticky");
  const int first = sticky(key_view(), 4);
  sticky.down = {first};
  EXPECT_EQ(sticky(key_view(), 4), (first + 1) % 4);
}

TEST(Sticky, StartsWhereTheSeedSays) {
  std::set<int> starts;
  for (std::uint64_t seed = 0; seed < 60; ++seed)
    starts.insert(loaded("sticky", seed)(key_view(), 4));
  EXPECT_THAT(starts, ElementsAre(0, 1, 2, 3));
}

TEST(Sticky, StaysInRangeWhenTheCountFalls) {
  const loaded sticky("sticky");
  ASSERT_GT(sticky(key_view(), 2'000'000), 0);
  EXPECT_EQ(sticky(key_view(), 1), 0);
}

}  // namespace
}  // namespace keyway::test
