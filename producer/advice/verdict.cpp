#include "advice/verdict.hpp"

#include <algorithm>

namespace keyway {

verdict judge_skew(const stream_summary& stream, const placement& today) {
  verdict found;
  found.skew = today.busiest_over_mean();
  const auto partitions = static_cast<double>(today.count().value());
  weighed_keys keys{
      .profile = {.heaviest = {}, .squares_of_the_rest = stream.profile.squares_of_the_rest},
      .keyed_load = 0,
      .even_load = stream.keyless.load};
  for (std::size_t at = 0; at < stream.profile.heaviest.size(); ++at) {
    const std::uint64_t load = stream.profile.heaviest[at];
    const bool is_named = at < stream.hottest.size();
    if (is_named && !today.hottest_keys[at]) {
      keys.even_load += load;
      continue;
    }
    keys.profile.heaviest.push_back(load);
    if (!is_named || load == 0) continue;
    if (!found.hottest) found.hottest = at;
    // A key seen once is not hot, however few the records are.
    if (share_of(load, stream.total.load) * partitions > 1 && stream.hottest[at].size.records > 1) {
      found.over_fair_share.push_back(at);
    }
  }
  if (!found.hottest) return found;

  const std::uint64_t hottest_load = stream.hottest[*found.hottest].size.load;
  keys.keyed_load = stream.total.load - keys.even_load;
  found.ideal = skew_of_ideal_hash(keys, today.count());
  found.floor = std::max(1.0, share_of(hottest_load, stream.total.load) * partitions);
  found.useful_partitions = (stream.total.load + hottest_load - 1) / hottest_load;

  // Keyless and spread records are not quite even, which is no fault of the hash.
  const double skew_of_keys = (share_of(today.busiest_keyed_load, stream.total.load) * partitions) +
                              share_of(keys.even_load, stream.total.load);
  if (skew_of_keys > found.ideal.limit + 1e-9) {
    found.cause = skew_cause::poor_hash;
  } else if (!found.over_fair_share.empty()) {
    found.cause = skew_cause::hot_keys;
  } else {
    found.cause =
        found.skew > 1.02 * found.ideal.limit ? skew_cause::keyless_runs : skew_cause::chance;
  }
  return found;
}

}  // namespace keyway
