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
  bounded_ranges selection;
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

std::vector<offset_range> ranges_since(const topic_access& topic, std::vector<offset_range> ranges,
                                       std::int64_t time) {
  const auto firsts = offsets_of({.type = bound::kind::time, .value = time}, topic, ranges);
  for (std::size_t at = 0; at < ranges.size(); ++at) ranges[at].begin = firsts[at];
  return ranges;
}

}  // namespace keyway
