#include "findings/verdict.hpp"

#include <algorithm>

namespace keyway {

verdict judge_skew(const stream_summary& stream, const placement& today) {
  verdict result;
  result.skew = today.busiest_over_mean();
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
    if (!result.hottest) result.hottest = at;
    // A key seen once is not hot, however few the records are.
    if (share_of(load, stream.total.load) * partitions > 1 && stream.hottest[at].size.records > 1) {
      result.hot_keys.push_back(at);
    }
  }
  if (!result.hottest) return result;

  const std::uint64_t hottest_load = stream.hottest[*result.hottest].size.load;
  keys.keyed_load = stream.total.load - keys.even_load;
  result.ideal = skew_of_ideal_hash(keys, today.count());
  result.floor = std::max(1.0, share_of(hottest_load, stream.total.load) * partitions);
  result.useful_partitions = (stream.total.load + hottest_load - 1) / hottest_load;

  // Keyless and spread records are not quite even, which is no fault of the hash.
  const double skew_of_keys = (share_of(today.busiest_keyed_load, stream.total.load) * partitions) +
                              share_of(keys.even_load, stream.total.load);
  if (skew_of_keys > result.ideal.limit + 1e-9) {
    result.cause = skew_cause::poor_hash;
  } else if (!result.hot_keys.empty()) {
    result.cause = skew_cause::hot_keys;
  } else {
    result.cause =
        result.skew > 1.02 * result.ideal.limit ? skew_cause::keyless_runs : skew_cause::chance;
  }
  return result;
}

verdict judge_skew(const stream_summary& stream, const placement& today,
                   const partitioner& source) {
  verdict result = judge_skew(stream, today);
  const auto has = [&](const char* option) { return source.options().contains(option); };
  if (result.cause == skew_cause::poor_hash && (has("delimiter") || has("range") || has("pin")))
    result.cause = skew_cause::grouped_keys;
  return result;
}

void reconcile(verdict& skew, std::vector<live_finding>& findings, const live_topic& topic,
               const stream_summary& stream, bool is_over_limit) {
  const auto has = [&](trouble cause) {
    return std::ranges::find(findings, cause, &live_finding::cause) != findings.end();
  };
  skew.hot_keys.clear();
  for (const live_finding& each : findings) {
    if (each.cause != trouble::hot_key) continue;
    for (const std::int32_t partition : each.partitions) {
      const std::string& key =
          topic.partitions[static_cast<std::size_t>(partition)].top_keys[0].key;
      const auto hot = std::ranges::find(stream.hottest, key, &hot_key::key);
      const auto at = static_cast<std::size_t>(hot - stream.hottest.begin());
      if (hot != stream.hottest.end() && std::ranges::count(skew.hot_keys, at) == 0)
        skew.hot_keys.push_back(at);
    }
  }
  const auto add_on_busiest = [&](trouble cause, volume live_partition::* part) {
    const auto busiest = std::ranges::max_element(topic.partitions, {},
                                                  [&](auto& each) { return (each.*part).load; });
    const auto later =
        std::ranges::find_if(findings, [&](auto& each) { return each.cause > cause; });
    return findings.insert(
        later, {.cause = cause,
                .partitions = {static_cast<std::int32_t>(busiest - topic.partitions.begin())}});
  };
  if (skew.cause == skew_cause::no_keys && stream.keyless.records > 0 &&
      (skew.skew >= notable_skew || is_over_limit))
    skew.cause = skew_cause::keyless_runs;
  const bool is_uneven = skew.cause == skew_cause::poor_hash ||
                         skew.cause == skew_cause::grouped_keys ||
                         (skew.cause == skew_cause::no_keys && skew.skew >= notable_skew);
  if (has(trouble::named_partitions) || has(trouble::stale_count) ||
      (is_uneven && (has(trouble::mixed_writers) || has(trouble::unknown_writer)))) {
    skew.cause = skew_cause::misplaced;
  } else if (has(trouble::keyless_pileup)) {
    skew.cause = skew_cause::keyless_runs;
  } else if (is_uneven && skew.cause != skew_cause::no_keys) {
    add_on_busiest(trouble::uneven_hash, &live_partition::sampled);
  } else if (!skew.hot_keys.empty()) {
    skew.cause = skew_cause::hot_keys;
  } else if (skew.cause == skew_cause::hot_keys) {
    skew.cause = skew_cause::few_keys;
  }
  const bool is_lopsided = has_uneven_keyless(topic);
  if (is_lopsided && (skew.cause == skew_cause::no_keys || skew.cause == skew_cause::chance))
    skew.cause = skew_cause::keyless_runs;
  if (is_over_limit && stream.keyless.load > 0 && !has(trouble::keyless_pileup) &&
      (is_lopsided || skew.cause == skew_cause::keyless_runs)) {
    add_on_busiest(trouble::keyless_pileup, &live_partition::keyless)->may_be_sticky = true;
  }
}

}  // namespace keyway
