#include "kafka/topic/sample.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "kafka/client/offsets.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

// The estimate comes from the last records of the largest partition.
std::uint64_t offsets_in_a_gibibyte(const topic_access& topic,
                                    const std::vector<offset_range>& whole) {
  const offset_range largest = std::ranges::max(whole, {}, &offset_range::size);
  volume tail;
  const record_sink weigh = [&](std::span<const record_view> records, std::int64_t) {
    for (const record_view& record : records) tail += {.records = 1, .load = record.size()};
    return true;
  };
  try {
    const std::unique_ptr<fetcher> source = topic.make_fetcher();
    for (int attempt = 0; attempt < 10 && tail.records == 0 && largest.size() > 0; ++attempt)
      source->fetch(largest.partition, std::max(largest.begin, largest.end - 100), weigh);
  } catch (const fetch_failure&) {
    return UINT64_MAX;
  }
  return tail.load == 0 ? UINT64_MAX
                        : std::max<std::uint64_t>((tail.records << 30U) / tail.load, 1000);
}

}  // namespace

std::vector<offset_range> recent_sample(const topic_access& topic,
                                        const std::vector<offset_range>& whole,
                                        std::uint64_t most_offsets) {
  constexpr std::int64_t day_ms = 86'400'000;
  most_offsets = std::min(most_offsets, offsets_in_a_gibibyte(topic, whole));
  std::vector<offset_range> ranges = whole;
  // A binary search finds the start time at which the sample is only a little too large.
  std::int64_t early = 0;
  std::int64_t late = wall_clock_ms() + day_ms;
  while (offsets_in(ranges) > most_offsets + (most_offsets / 20) && late - early > 1) {
    const std::int64_t middle = early + ((late - early) / 2);
    std::vector<offset_range> since = ranges_since(topic, whole, middle);
    if (offsets_in(since) < most_offsets) {
      late = middle;
    } else {
      early = middle;
      ranges = std::move(since);
    }
  }
  // Any excess that timestamps cannot separate is cut from every partition in proportion.
  const double kept = std::min(1.0, share_of(most_offsets, offsets_in(ranges)));
  double owed = 0.5;
  for (offset_range& range : ranges) {
    owed += kept * static_cast<double>(range.size());
    range.begin = std::max(range.begin, range.end - static_cast<std::int64_t>(owed));
    owed -= static_cast<double>(range.size());
  }
  return ranges;
}

topic_sample sample_of(const topic_access& topic, const sample_choice& choice) {
  auto [whole, notes] = ranges_between(topic, all_partitions(topic.layout().count), {}, {});
  std::vector<offset_range> ranges =
      choice.since ? ranges_since(topic, whole, *choice.since) : whole;
  if (choice.most_offsets) ranges = recent_sample(topic, ranges, *choice.most_offsets);
  return {.ranges = ranges, .is_whole = ranges == whole, .notes = std::move(notes)};
}

}  // namespace keyway
