#include "findings/chance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hashing/divisor.hpp"
#include "hashing/split_mix.hpp"

namespace keyway {
namespace {

// Models the load that many light keys put on one partition, as a Poisson number of equal keys.
class light_load {
 public:
  light_load(double mean, double variance) {
    if (mean <= 0 || variance <= 0) {
      loads_ = {std::max(0.0, mean)};
      below_ = {1};
      return;
    }
    const double key_load = variance / mean;
    const double keys = mean / key_load;
    const double reach = (8 * std::sqrt(keys)) + 20;
    const double step = std::ceil(reach / 500);
    const double first = std::max(0.0, std::floor(keys - reach));
    double sum = 0;
    for (int at = 0; first + (at * step) <= keys + reach; ++at) {
      const double drawn = first + (at * step);
      int sign = 0;
      sum += keys > 1e6 ? std::exp(-(drawn - keys) * (drawn - keys) / (2 * keys))
                        : std::exp((drawn * std::log(keys)) - keys - lgamma_r(drawn + 1, &sign));
      loads_.push_back(drawn * key_load);
      below_.push_back(sum);
    }
    for (double& chance : below_) chance /= sum;
  }

  // Returns the largest of that many draws.
  double draw(split_mix& random, std::size_t draws = 1) const {
    const double unit = static_cast<double>(random.next() >> 11U) * 0x1p-53;
    const double quantile = draws == 1 ? unit : std::pow(unit, 1 / static_cast<double>(draws));
    return loads_[static_cast<std::size_t>(std::ranges::lower_bound(below_, quantile) -
                                           below_.begin())];
  }

 private:
  std::vector<double> loads_;
  std::vector<double> below_;
};

}  // namespace

double surprise_of(double hits, double expected, double tries) {
  if (hits <= expected) return 0;
  const double misses = tries - hits;
  return (hits * std::log(hits / expected)) +
         (misses > 0 ? misses * std::log(misses / (tries - expected)) : 0);
}

chance_skew skew_of_ideal_hash(const weighed_keys& keys, partition_count count) {
  constexpr std::size_t trials = 1000;
  if (keys.keyed_load == 0) return {};
  const std::vector<std::uint64_t>& heavy = keys.profile.heaviest;
  const double partitions = count.value();
  const double light_mean =
      static_cast<double>(keys.keyed_load - std::reduce(heavy.begin(), heavy.end())) / partitions;
  const light_load light(light_mean, keys.profile.squares_of_the_rest / partitions);
  const double even = static_cast<double>(keys.even_load) / partitions;
  const double mean = even + (static_cast<double>(keys.keyed_load) / partitions);

  split_mix random(1);
  const divisor by_count(count.unsigned_value());
  std::vector<double> skews(trials);
  // Partitions are alike, so they are numbered as keys first reach them.
  std::vector<double> reached;
  for (double& skew : skews) {
    reached.clear();
    for (const std::uint64_t load : heavy) {
      const std::size_t partition =
          std::min<std::size_t>(by_count.remainder_of(random.next()), reached.size());
      if (partition == reached.size()) reached.push_back(0);
      reached[partition] += static_cast<double>(load);
    }
    const std::size_t others = count.unsigned_value() - reached.size();
    double busiest = others > 0 ? light.draw(random, others) : 0;
    double surplus = 0;  // Independent draws do not add up to the true total.
    for (const double load : reached) {
      const double drawn = light.draw(random);
      surplus += drawn - light_mean;
      busiest = std::max(busiest, load + drawn);
    }
    skew = std::max(1.0, (busiest - (surplus / partitions) + even) / mean);
  }
  std::ranges::sort(skews);
  const double typical = skews[trials / 2];
  return {.typical = typical,
          .high = skews[trials * 99 / 100],
          .limit = skews.back() + ((skews.back() - typical) / 2)};
}

}  // namespace keyway
