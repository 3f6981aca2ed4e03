#include <thread>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(RoundRobin, TakesEachPartitionInTurnWhateverTheKey) {
  EXPECT_THAT(loaded("round-robin").sequence(7, 3, key_view("same")),
              ElementsAre(0, 1, 2, 0, 1, 2, 0));
}

TEST(RoundRobin, SharesADownPartitionsLoadEvenly) {
  loaded round_robin("round-robin");
  round_robin.down = {1, 2};
  EXPECT_THAT(round_robin.loads(300, 5), ElementsAre(100, 0, 0, 100, 100));
}

TEST(RoundRobin, UsesAllPartitionsWhenNoneHasALeader) {
  loaded round_robin("round-robin");
  round_robin.down = {0, 1, 2};
  EXPECT_THAT(round_robin.loads(30, 3), Each(10));
}

TEST(RoundRobin, StaysEvenAcrossThreads) {
  const loaded round_robin("round-robin");
  std::vector<int> other;
  std::jthread thread([&] { other = round_robin.loads(35'000, 7); });
  const std::vector<int> own = round_robin.loads(35'000, 7);
  thread.join();
  for (std::size_t at = 0; at < own.size(); ++at) EXPECT_EQ(own[at] + other[at], 10'000);
}

}  // namespace
}  // namespace keyway::test
