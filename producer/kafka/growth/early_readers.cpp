#include "kafka/growth/early_readers.hpp"

#include <unordered_map>

#include "kafka/topic/parallel_read.hpp"
#include "kafka/topic/sample.hpp"

namespace keyway {

bool has_read_from(const topic_group& group, std::int32_t from,
                   const std::vector<std::int64_t>& starts) {
  for (auto at = static_cast<std::size_t>(from); at < starts.size(); ++at) {
    if (group.commits.at(at) > starts[at]) return true;
  }
  return false;
}

std::vector<keys_at_risk> count_keys_at_risk(const topic_access& topic,
                                             const std::vector<const topic_group*>& groups,
                                             std::int32_t from,
                                             const std::vector<std::int64_t>& starts,
                                             const std::vector<std::int64_t>& ends) {
  std::vector<offset_range> old_ranges;
  std::vector<offset_range> new_ranges;
  bool has_every_old_record = true;
  bool has_every_new_record = true;
  for (std::size_t at = 0; at < starts.size(); ++at) {
    const auto partition = static_cast<std::int32_t>(at);
    const bool is_old = partition < from;
    std::int64_t read_to = starts[at];
    for (const topic_group* group : groups) read_to = std::max(read_to, group->commits.at(at));
    old_ranges.push_back({partition, starts[at], is_old ? ends[at] : starts[at]});
    new_ranges.push_back(
        {partition, starts[at], is_old ? starts[at] : std::min(read_to, ends[at])});
    (is_old ? has_every_old_record : has_every_new_record) &= starts[at] == 0;
  }
  constexpr std::uint64_t most_offsets_to_count = 1'000'000;
  const auto sample = [&](std::vector<offset_range>& ranges) {
    const std::uint64_t all = offsets_in(ranges);
    ranges = recent_sample(topic, ranges, most_offsets_to_count);
    return offsets_in(ranges) == all;
  };
  has_every_new_record &= sample(new_ranges);
  has_every_old_record = has_every_old_record && sample(old_ranges);

  struct key_reading {
    std::vector<bool> by_group;
    bool has_old_record = false;
  };
  std::unordered_map<std::string, key_reading> readings;
  for_each_record(topic, new_ranges, [&](std::int32_t at, const record_view& record) {
    if (!record.key) return;
    std::vector<bool>& by_group = readings[std::string(*record.key)].by_group;
    by_group.resize(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (record.offset < groups[group]->commits[static_cast<std::size_t>(at)])
        by_group[group] = true;
    }
  });
  if (has_every_old_record) {
    for_each_record(topic, old_ranges, [&](std::int32_t, const record_view& record) {
      const auto read = record.key ? readings.find(std::string(*record.key)) : readings.end();
      if (read != readings.end()) read->second.has_old_record = true;
    });
  }
  std::vector<keys_at_risk> counts(groups.size(), {.is_whole = has_every_new_record});
  for (const auto& [key, reading] : readings) {
    if (has_every_old_record && !reading.has_old_record) continue;
    for (std::size_t group = 0; group < groups.size(); ++group)
      counts[group].keys += reading.by_group[group] ? 1U : 0U;
  }
  return counts;
}

}  // namespace keyway
