#include <gmock/gmock.h>

#include <future>
#include <random>
#include <thread>

#include "base/parallel.hpp"
#include "kafka/topic/ledger.hpp"
#include "kafka/topic/schedule.hpp"

namespace keyway::test {
namespace {

using namespace std::chrono_literals;

TEST(Shards, DivideAnyRangeExactlyAndEvenly) {
  const std::vector<offset_range> whole{{0, 17, 300'000'000}, {5, 1000, 50'000}};
  std::vector<offset_range> all;
  for (std::int64_t index = 1; index <= 7; ++index) {
    const auto own = ranges_of_shard(whole, {.index = index, .count = 7});
    EXPECT_NEAR(static_cast<double>(offsets_in(own)), 300e6 / 7, 1e6);
    all.insert(all.end(), own.begin(), own.end());
  }
  std::ranges::sort(all);
  EXPECT_EQ(offsets_in(all), offsets_in(whole));
  for (std::size_t at = 1; at < all.size(); ++at)
    ASSERT_TRUE(all[at].partition != all[at - 1].partition || all[at].begin == all[at - 1].end);
}

// Machines with different releases must agree. These follow from the rule in docs/scanning.md.
TEST(Shards, NeverChange) {
  const auto second_of_three = [](offset_range range) {
    return ranges_of_shard(std::vector{range}, {.index = 2, .count = 3});
  };
  EXPECT_THAT(second_of_three({0, 0, 300}),
              testing::ElementsAre(offset_range{0, 64, 128}, offset_range{0, 256, 300}));
  EXPECT_THAT(second_of_three({1, 4096, 4500}), testing::ElementsAre(offset_range{1, 4352, 4480}));
  EXPECT_THAT(second_of_three({0, 1 << 30, (1 << 30) + 600'000}),
              testing::ElementsAre(offset_range{0, 1 << 30, (1 << 30) + 262'144}));
}

std::string lines_of(const offset_range& range) {
  std::string text;
  for (std::int64_t offset = range.begin; offset < range.end; ++offset)
    text += std::to_string(range.partition) + ':' + std::to_string(offset) + '\n';
  return text;
}

TEST(ScheduleThreads, EveryOffsetIsPrintedOnceAndInOrderWithLittleMemory) {
  const std::vector<offset_range> whole{{0, 5, 20'000}, {1, 0, 3}, {2, 100, 9000}};
  std::string printed;
  ledger account(whole, {}, {.keeps_order = true, .most_held_bytes = 2000},
                 [&](const std::string& lines) { printed += lines; });
  schedule work(sliced(whole, 2), 6, 1ms);
  run_in_parallel(6, [&](unsigned thread, const keep_going&) {
    std::mt19937 draw(thread);
    while (const auto own = work.take()) {
      for (offset_range rest; (rest = work.unclaimed(*own)).size() > 0;) {
        const offset_range range =
            work.claim(*own, rest.begin + 1 + static_cast<std::int64_t>(draw() % 90));
        account.hand_in({.range = range, .tally = {}, .text = lines_of(range)});
      }
      work.hand_back(*own);
    }
  });
  EXPECT_EQ(printed, lines_of(whole[0]) + lines_of(whole[1]) + lines_of(whole[2]));
  EXPECT_THAT(account.account().unread, testing::IsEmpty());
}

TEST(Schedule, AnIdleWorkerTakesTheUpperHalfOfWhatASlowOneHasLeft) {
  schedule work(std::vector<offset_range>{{0, 0, 1100}}, 2, 1ms);
  const auto slow = work.take();
  if (!slow) FAIL();
  EXPECT_EQ(work.claim(*slow, 100), (offset_range{0, 0, 100}));
  const auto idle = work.take();
  if (!idle) FAIL();
  EXPECT_EQ(work.unclaimed(*idle), (offset_range{0, 600, 1100}));
  EXPECT_EQ(work.claim(*slow, 900), (offset_range{0, 100, 600}));
}

TEST(Ledger, AnswersAndClosesWhileItsReaderIsSlow) {
  const std::vector<offset_range> ranges{{0, 0, 30}};
  std::promise<void> is_stuck;
  std::promise<void> may_go_on;
  std::string printed;
  ledger account(ranges, {}, {.keeps_order = true}, [&](const std::string& text) {
    printed += text.front();
    if (text.front() != 'b') return;
    is_stuck.set_value();
    may_go_on.get_future().wait();
  });
  const auto hand_in = [&](std::int64_t begin, char letter) {
    piece done{.range = {0, begin, begin + 10}, .tally = {}, .text = std::string(100'000, letter)};
    done.tally.read = 10;
    account.hand_in(std::move(done));
  };
  hand_in(10, 'b');
  hand_in(20, 'c');
  std::jthread printer([&] { hand_in(0, 'a'); });
  is_stuck.get_future().wait();
  EXPECT_EQ(account.account().tally.read, 10U);
  const std::jthread closer([&] { account.close(); });
  while (!account.is_closed()) std::this_thread::yield();
  may_go_on.set_value();
  printer.join();
  EXPECT_EQ(printed, "ab");
  EXPECT_THAT(account.pending(), testing::ElementsAre(offset_range{0, 20, 30}));
}

TEST(Ledger, CountsOnlyWhatIsPrintedAndListsTheRest) {
  std::string printed;
  ledger account(std::vector<offset_range>{{0, 0, 40}}, {}, {.keeps_order = true},
                 [&](const std::string& lines) { printed += lines; });
  const scan_tally ten{.read = 10, .matched = 1, .undecodable = 0, .first_undecodable = {}};
  account.hand_in({{0, 20, 30}, ten, "c"});
  account.hand_in({{0, 0, 10}, ten, "a"});
  EXPECT_EQ(account.tally().read, 10);
  EXPECT_EQ(account.pending(), (std::vector<offset_range>{{0, 10, 40}}));
  account.give_up({0, 10, 20}, "gone");
  EXPECT_EQ(printed, "ac");
  EXPECT_THAT(account.account().unread,
              testing::ElementsAre(testing::FieldsAre(offset_range{0, 10, 20}, "gone"),
                                   testing::FieldsAre(offset_range{0, 30, 40}, "")));
}

}  // namespace
}  // namespace keyway::test
