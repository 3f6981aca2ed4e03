#include "placement/balancer.hpp"

#include <cmath>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

struct weighted_keys {
  weighted_keys(split_mix& random, std::uint32_t count) {
    const double slope = random.below(150) / 100.0;
    for (std::uint32_t rank = 1; rank <= count; ++rank) {
      names.push_back(std::to_string(random.next()));
      weights.push_back(1 + static_cast<std::uint64_t>(1e5 / std::pow(rank, slope)));
    }
  }

  [[nodiscard]] counted_sample sample() const {
    counted_sample counted;
    for (std::size_t at = 0; at < names.size(); ++at)
      counted.keys.push_back({key_view(names[at]), {weights[at], weights[at]}});
    return counted;
  }

  [[nodiscard]] std::vector<std::uint64_t> loads(const loaded& placer, int count) const {
    std::vector<std::uint64_t> sums(static_cast<std::size_t>(count));
    for (std::size_t at = 0; at < names.size(); ++at)
      sums.at(static_cast<std::size_t>(placer(names[at], count))) += weights[at];
    return sums;
  }

  std::vector<std::string> names;
  std::vector<std::uint64_t> weights;
};

TEST(Balancer, PredictsWhatTheLibraryDoesAndNeverMakesTheBusiestPartitionHeavier) {
  split_mix random(21);
  for (std::size_t round = 0; round < 12; ++round) {
    const int base = 1 + static_cast<int>(random.below(16));
    std::string spec = std::array{"murmur2", "crc32", "fnv1a"}.at(round % 3);
    for (int from = base, step = 0; step < 2; ++step) {
      const weighted_keys keys(random, 1 + random.below(round % 2 == 0 ? 40 : 2000));
      const int to = from + 1 + static_cast<int>(random.below(8));
      const loaded before(spec);
      const balanced_growth fit =
          fit_growth(before.source, {partition_count(from), partition_count(to)}, keys.sample());
      spec = fit.source.spec();
      const loaded after(spec);
      const std::vector<std::uint64_t> loads = keys.loads(after, to);
      ASSERT_EQ(fit.placed.records_per_partition, loads) << spec;
      ASSERT_EQ(keys.loads(after, from), keys.loads(before, from)) << spec;
      EXPECT_LE(std::ranges::max(loads), std::ranges::max(keys.loads(before, from))) << spec;
      EXPECT_GE(fit.placed.busiest_over_mean(), fit.figures.least_skew - 1e-9) << spec;
      EXPECT_LE(fit.figures.unseen_share, 1.1 / base) << spec;
      from = to + static_cast<int>(random.below(2));
    }
  }
}

}  // namespace
}  // namespace keyway::test
