#include "kafka/topic/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace keyway {
namespace {

// Returns the bound's offset in each range, clamped to that range.
std::vector<std::int64_t> offsets_of(bound limit, const topic_access& topic,
                                     const std::vector<offset_range>& ranges) {
  std::vector<std::int64_t> offsets(ranges.size(), limit.value);
  if (limit.type == bound::kind::time) {
    std::vector<std::int32_t> partitions(ranges.size());
    std::ranges::transform(ranges, partitions.begin(), &offset_range::partition);
    offsets = topic.known_offsets_at(partitions, std::max<std::int64_t>(limit.value, 0));
  }
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    if (offsets[at] < 0) offsets[at] = ranges[at].end;
    if (limit.type == bound::kind::before_end) offsets[at] = ranges[at].end - limit.value;
    offsets[at] = std::clamp(offsets[at], ranges[at].begin, ranges[at].end);
  }
  return offsets;
}

std::string in_partitions(const std::vector<std::int32_t>& partitions) {
  return partitions.size() == 1 ? fmt::format("in partition {}", partitions.front())
                                : fmt::format("in partition {} and {} more", partitions.front(),
                                              partitions.size() - 1);
}

}  // namespace

bounded_ranges ranges_between(const topic_access& topic,
                              const std::vector<std::int32_t>& partitions,
                              std::optional<bound> from, std::optional<bound> until) {
  // High watermarks are read before the ends, so only an open transaction can leave an end below
  // its high watermark.
  const std::vector<std::int64_t> highest = topic.high_watermarks(partitions);
  const auto starts = topic.known_offsets_at(partitions, RD_KAFKA_OFFSET_BEGINNING);
  const auto ends = topic.known_offsets_at(partitions, RD_KAFKA_OFFSET_END);
  std::vector<offset_range> held;
  held.reserve(partitions.size());
  for (std::size_t at = 0; at < partitions.size(); ++at)
    held.push_back({partitions[at], std::min(starts[at], ends[at]), ends[at]});

  const auto firsts = offsets_of(from.value_or(bound()), topic, held);
  const auto lasts =
      offsets_of(until.value_or(bound{.type = bound::kind::before_end}), topic, held);
  bounded_ranges selection{.ranges = {}, .notes = {}, .ends = ends};
  std::vector<std::int32_t> start_deleted;
  std::vector<std::int32_t> blocked;
  for (std::size_t at = 0; at < held.size(); ++at) {
    selection.ranges.push_back({partitions[at], firsts[at], std::max(firsts[at], lasts[at])});
    if (from && from->type == bound::kind::offset && from->value < starts[at])
      start_deleted.push_back(partitions[at]);
    if (lasts[at] == ends[at] && ends[at] < highest[at]) blocked.push_back(partitions[at]);
  }
  if (const std::vector<std::int32_t> unheard = topic.layout().unheard; !unheard.empty()) {
    selection.notes.push_back(
        fmt::format("broker {} did not answer, so keyway could not ask it for newer leaders. If "
                    "the brokers that answered are cut off from the controller, the newest "
                    "records are missing",
                    fmt::join(unheard, " and broker ")));
  }
  if (!start_deleted.empty()) {
    selection.notes.push_back(
        in_partitions(start_deleted) +
        ", the --from offset has been deleted, so reading starts at the oldest record");
  }
  if (!blocked.empty()) {
    selection.notes.push_back(
        in_partitions(blocked) +
        ", a transaction is still open, so reading stops there, as it does for a consumer. "
        "-X isolation.level=read_uncommitted reads past it");
  }
  return selection;
}

std::optional<std::int32_t> partition_with_earlier_records(const topic_access& topic,
                                                           const bounded_ranges& selection,
                                                           std::int64_t time) {
  constexpr std::size_t most_checked = 16;
  std::vector<offset_range> cut_short;
  for (std::size_t at = 0; at < selection.ranges.size(); ++at) {
    if (selection.ranges[at].end < selection.ends[at]) cut_short.push_back(selection.ranges[at]);
  }
  std::ranges::stable_sort(cut_short, {}, &offset_range::size);
  cut_short.resize(std::min(cut_short.size(), most_checked));
  const std::unique_ptr<fetcher> source = cut_short.empty() ? nullptr : topic.make_fetcher();
  for (const offset_range& range : cut_short) {
    bool has_earlier = false;
    bool has_read = false;
    const record_sink look = [&](std::span<const record_view> records, std::int64_t /*next*/) {
      has_read = has_read || !records.empty();
      has_earlier = has_earlier || std::ranges::any_of(records, [&](const record_view& each) {
                      return each.timestamp < time;
                    });
      return !has_earlier;
    };
    try {
      // librdkafka's first fetches may be empty while it connects.
      for (int tries = 0; tries < 5 && !has_read; ++tries)
        source->fetch(range.partition, range.end, look);
    } catch (const fetch_failure&) {
      continue;  // The scan itself reports a partition that cannot be read.
    }
    if (has_earlier) return range.partition;
  }
  return std::nullopt;
}

std::vector<offset_range> ranges_since(const topic_access& topic, std::vector<offset_range> ranges,
                                       std::int64_t time) {
  const auto firsts = offsets_of({.type = bound::kind::time, .value = time}, topic, ranges);
  for (std::size_t at = 0; at < ranges.size(); ++at) ranges[at].begin = firsts[at];
  return ranges;
}

}  // namespace keyway
