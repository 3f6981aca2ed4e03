#include "commands/survey/capacity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "findings/sample_figures.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

// Returns the share of the records that the busiest partition would get. `homes` have the keys
// that stay on one partition, and the other records are spread evenly.
double busiest_share_at(partition_count count, const placed_sample& sample,
                        std::span<const key_place> homes, const instance& placer) {
  std::vector<std::uint64_t> loads(count.unsigned_value());
  std::uint64_t spread = sample.written.records;
  for (const key_place& place : homes) {
    const partition_id target = placer.partition(sample.places->keys().key(place.key), count);
    if (!count.contains(target)) continue;
    loads[static_cast<std::size_t>(target.value())] += place.records;
    spread -= place.records;
  }
  return share_of(std::ranges::max(loads) + (spread / loads.size()), sample.written.records);
}

}  // namespace

std::optional<double> commit_rate(std::span<const timed_offset> readings) {
  std::vector<timed_offset> steps;
  for (std::size_t at = 1; at < readings.size(); ++at) {
    if (readings[at].offset != readings[at - 1].offset) steps.push_back(readings[at]);
  }
  if (steps.empty()) return std::nullopt;
  const std::span<const timed_offset> known = steps.size() > 1 ? steps : readings;
  const double rate = static_cast<double>(known.back().offset - known.front().offset) /
                      (known.back().seconds - known.front().seconds);
  return rate > 0 ? std::optional(rate) : std::nullopt;
}

bool may_need_partitions(const live_group& group) {
  std::set<std::size_t> owners;
  for (const live_position& position : group.positions) {
    if (position.owner) owners.insert(*position.owner);
  }
  return owners.size() == group.positions.size() &&
         std::ranges::any_of(group.positions, [](const live_position& each) {
           return each.is_behind && each.arrivals > 0;
         });
}

std::optional<shortage> find_shortage(const group_pace& pace, const placed_sample& sample,
                                      const partitioner& today) {
  // The rates are measured to about a tenth.
  constexpr double clearly_more = 1.1;
  shortage found{.topic_rate = std::reduce(pace.arrivals.begin(), pace.arrivals.end())};
  std::vector<double> speeds;
  for (std::size_t at = 0; at < pace.speeds.size(); ++at) {
    const std::optional<double> speed = pace.speeds[at];
    if (!speed) continue;
    speeds.push_back(*speed);
    if (pace.arrivals[at] > clearly_more * *speed) found.lag_growth += pace.arrivals[at] - *speed;
  }
  if (found.lag_growth == 0) return std::nullopt;
  std::ranges::sort(speeds);
  found.consumer_rate = speeds[speeds.size() / 2];
  // If a usual consumer could take the busiest partition, one slow consumer is the trouble.
  if (std::ranges::max(pace.arrivals) <= found.consumer_rate) return std::nullopt;

  const std::vector<key_place> homes = homes_in(sample, today);
  for (const key_place& place : homes) {
    const double share = share_of(sample.places->keys().records(place.key), sample.written.records);
    found.hottest_key_rate = std::max(found.hottest_key_rate, share * found.topic_rate);
  }
  if (found.hottest_key_rate >= found.consumer_rate) return found;
  const instance placer(today);
  const double least = std::max(std::ceil(found.topic_rate / found.consumer_rate),
                                static_cast<double>(pace.arrivals.size() + 1));
  const auto most = static_cast<std::int32_t>(std::min<double>(8 * least, 100'000));
  for (auto count = static_cast<std::int32_t>(std::min<double>(least, most));
       count <= most && !found.partitions; count += 1 + (count / 32)) {
    const double share = busiest_share_at(partition_count(count), sample, homes, placer);
    if (share * found.topic_rate <= found.consumer_rate) found.partitions = count;
  }
  return found;
}

}  // namespace keyway
