#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "commands/survey/joins.hpp"
#include "commands/survey/sampling.hpp"
#include "kafka/topic/sample.hpp"

namespace keyway::test {
namespace {

TEST(SurveyBudget, CutsOnlyTheLargestWantsAndSpendsNearlyAll) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::uint64_t> wants(1 + (random() % 40));
    for (std::uint64_t& want : wants) want = random() % (1U << (random() % 24));
    const std::uint64_t budget = random() % (1U << 24U);
    const std::uint64_t level = fair_share(wants, budget);
    std::uint64_t spent = 0;
    for (const std::uint64_t want : wants) spent += std::min(want, level);
    EXPECT_LE(spent, budget);
    EXPECT_GE(spent + wants.size(), std::min(budget, std::reduce(wants.begin(), wants.end())));
  }
}

TEST(SurveyCapacity, MeasuresAConsumerThatCommitsEveryFiveSecondsToATenth) {
  for (int phase = 0; phase < 50; ++phase) {
    std::vector<timed_offset> readings;
    for (int reading = 0; reading <= 44; ++reading) {
      const double seconds = reading / 4.0;
      const auto commits = static_cast<std::int64_t>((seconds + (phase / 10.0)) / 5);
      readings.push_back({.seconds = seconds, .offset = commits * 5 * 800});
    }
    EXPECT_NEAR(commit_rate(readings).value_or(0), 800, 80) << phase;
  }
}

placed_sample sample_of_keys(int first, int end, int count, int shift = 0) {
  auto places = std::make_shared<key_places>();
  for (int key = first; key < end; ++key)
    places->add(key_view(std::to_string(key)),
                partition_id((key + (key % 4 == 0 ? shift : 0)) % count), 1, 0);
  return {.places = places,
          .written = {.count = partition_count(count), .records = places->all().size()}};
}

TEST(SurveyCapacity, BlamesOneSlowConsumerAndNotTheCount) {
  const placed_sample sample = sample_of_keys(0, 9000, 3);
  const partitioner murmur2("murmur2");
  group_pace pace{.group = "g", .arrivals = {900, 900, 900}, .speeds = {200, 1000, 1000}};
  EXPECT_FALSE(find_shortage(pace, sample, murmur2));
  pace.speeds = {400, 400, 400};
  // Seven partitions would each get 386 a second only from a perfect hash.
  EXPECT_THAT(find_shortage(pace, sample, murmur2).value_or(shortage()).partitions,
              testing::AnyOf(7, 8));
}

TEST(SurveyJoins, ABoundedMapStillGivesTheShareOfKeysThatMiss) {
  const key_map large = map_keys(sample_of_keys(0, 40'000, 6), false);
  const key_overlap overlap =
      compare_keys(large, map_keys(sample_of_keys(30'000, 36'000, 6, 1), false));
  EXPECT_EQ(overlap.shared, overlap.comparable);
  EXPECT_NEAR(share_of(overlap.missed, overlap.shared), 0.25, 0.04);
  EXPECT_FALSE(
      compare_keys(large, map_keys(sample_of_keys(39'998, 50'000, 6), false)).is_one_key_space());
}

TEST(SurveySample, StartsEveryPartitionAtOneTimeAndLooksLittleFurtherBack) {
  constexpr std::int64_t now = 1'798'000'000'000;
  // Partition 0 gets a record each millisecond, and partition 1 every ninth.
  constexpr std::int64_t age = 900'000'000;
  sample_search search({{0, 0, age}, {1, 0, age / 9}}, 20'000, now);
  int requests = 0;
  while (const auto time = search.next_time()) {
    ++requests;
    EXPECT_GT(*time, now - (std::int64_t{8} * 18'000));
    search.take(*time, std::array{age - (now - *time), (age - (now - *time)) / 9});
  }
  EXPECT_LE(requests, 12);
  EXPECT_NEAR(static_cast<double>(search.ranges()[0].size()), 18'000, 2);
  EXPECT_NEAR(static_cast<double>(search.ranges()[1].size()), 2000, 2);
}

}  // namespace
}  // namespace keyway::test
