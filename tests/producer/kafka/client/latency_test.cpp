#include "kafka/client/latency.hpp"

#include <algorithm>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Latency, PercentilesAreWithinOnePercentAboveTheSortedValues) {
  split_mix random(5);
  latency_histogram histogram;
  std::vector<std::int64_t> values(10'000);
  for (std::int64_t& value : values) {
    value = random.below(1U << random.below(28));
    histogram.add(std::chrono::microseconds(value));
  }
  std::ranges::sort(values);
  for (const std::size_t rank : {1250U, 5000U, 8750U, 10'000U}) {
    const std::int64_t exact = values[rank - 1];
    EXPECT_THAT(histogram.percentile(static_cast<double>(rank) / 10'000).count(),
                AllOf(testing::Ge(exact), testing::Le(exact + (exact / 100))));
  }
}

}  // namespace
}  // namespace keyway::test
