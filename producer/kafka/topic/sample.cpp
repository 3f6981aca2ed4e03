#include "kafka/topic/sample.hpp"

#include <algorithm>
#include <numeric>

#include "base/clock.hpp"
#include "kafka/client/offsets.hpp"
#include "placement/placement.hpp"

namespace keyway {
namespace {

// Visits the records of one fetch from the range's start, or none if that fails.
void fetch_some(const topic_access& topic, offset_range range,
                const std::function<void(const record_view&)>& visit) {
  bool has_records = false;
  const record_sink take = [&](std::span<const record_view> records, std::int64_t) {
    std::ranges::for_each(records, visit);
    has_records = has_records || !records.empty();
    return true;
  };
  try {
    const std::unique_ptr<fetcher> source = topic.make_fetcher();
    for (int attempt = 0; attempt < 10 && !has_records && range.size() > 0; ++attempt)
      source->fetch(range.partition, range.begin, take);
  } catch (const fetch_failure&) {
    return;
  }
}

// The estimate comes from the last records of the largest partition.
std::uint64_t offsets_in_a_gibibyte(const topic_access& topic,
                                    const std::vector<offset_range>& whole) {
  offset_range last = std::ranges::max(whole, {}, &offset_range::size);
  last.begin = std::max(last.begin, last.end - 100);
  volume tail;
  fetch_some(topic, last,
             [&](const record_view& record) { tail += {.records = 1, .load = record.size()}; });
  return tail.load == 0 ? UINT64_MAX
                        : std::max<std::uint64_t>((tail.records << 30U) / tail.load, 1000);
}

}  // namespace

sample_search::sample_search(std::vector<offset_range> whole, std::uint64_t most_offsets,
                             std::int64_t now)
    : whole_(whole),
      ranges_(std::move(whole)),
      most_offsets_(most_offsets),
      now_(now),
      late_(now + 86'400'000) {}

std::optional<std::int64_t> sample_search::next_time() const {
  if (offsets_in(ranges_) <= most_offsets_ + (most_offsets_ / 20) || late_ - early_ <= 1)
    return std::nullopt;
  // Going back in widening steps first spares the brokers their old and remote segments.
  const std::int64_t further_back = now_ - std::max<std::int64_t>(8 * (now_ - late_), 1000);
  return early_ == 0 && further_back > 0 ? further_back : std::midpoint(early_, late_);
}

void sample_search::take(std::int64_t time, std::span<const std::int64_t> firsts) {
  std::vector<offset_range> since = ranges_;
  for (std::size_t at = 0; at < since.size(); ++at) {
    offset_range& range = since[at];
    range.begin = firsts[at] < 0 ? range.end : std::clamp(firsts[at], range.begin, range.end);
  }
  if (offsets_in(since) < most_offsets_) {
    late_ = time;
  } else {
    early_ = time;
    ranges_ = std::move(since);
  }
}

std::optional<offset_range> sample_search::probe() const {
  constexpr std::int64_t records = 50;
  if (ranges_ == whole_) return std::nullopt;
  offset_range largest = std::ranges::max(ranges_, {}, &offset_range::size);
  largest.begin += largest.size() / 10;
  largest.end = std::min(largest.end, largest.begin + records);
  return largest;
}

void sample_search::take_probed(const record_view& record) noexcept {
  confirming_votes_ += record.timestamp >= early_ ? 1 : -1;
}

std::vector<offset_range> sample_search::ranges() const {
  std::vector<offset_range> ranges = confirming_votes_ < 0 ? whole_ : ranges_;
  // Any excess that timestamps cannot separate is cut from every partition in proportion.
  const double kept = std::min(1.0, share_of(most_offsets_, offsets_in(ranges)));
  double owed = 0.5;
  for (offset_range& range : ranges) {
    owed += kept * static_cast<double>(range.size());
    range.begin = std::max(range.begin, range.end - static_cast<std::int64_t>(owed));
    owed -= static_cast<double>(range.size());
  }
  return ranges;
}

std::vector<offset_range> recent_sample(const topic_access& topic,
                                        const std::vector<offset_range>& whole,
                                        std::uint64_t most_offsets) {
  sample_search search(whole, std::min(most_offsets, offsets_in_a_gibibyte(topic, whole)),
                       wall_clock_ms());
  std::vector<std::int32_t> partitions(whole.size());
  std::ranges::transform(whole, partitions.begin(), &offset_range::partition);
  while (const std::optional<std::int64_t> time = search.next_time())
    search.take(*time, topic.known_offsets_at(partitions, *time));
  if (const std::optional<offset_range> probe = search.probe()) {
    fetch_some(topic, *probe, [&](const record_view& record) {
      if (record.offset < probe->end) search.take_probed(record);
    });
  }
  return search.ranges();
}

topic_sample sample_of(const topic_access& topic, const sample_choice& choice) {
  auto [whole, notes, ends] = ranges_between(topic, all_partitions(topic.layout().count), {}, {});
  std::vector<offset_range> ranges =
      choice.since ? ranges_since(topic, whole, *choice.since) : whole;
  if (choice.most_offsets) ranges = recent_sample(topic, ranges, *choice.most_offsets);
  return {.ranges = ranges, .is_whole = ranges == whole, .notes = std::move(notes)};
}

}  // namespace keyway
