#include "kafka/topic/topic_places.hpp"

#include <fmt/core.h>

namespace keyway {

bool read_places(const topic_access& topic, const std::vector<offset_range>& ranges,
                 read_options options, const progress_handler& on_progress, key_places& places,
                 std::int64_t since) {
  const auto add = [&](std::int32_t partition, const record_view& record) {
    if (record.timestamp < since) return;
    places.add(record.key ? key_view(*record.key) : key_view(), partition_id(partition), 1,
               record.timestamp, record.size(), record.offset);
  };
  return for_each_record(topic, ranges, add, std::move(options), on_progress);
}

void require_records(const key_places& places, const topic_access& topic,
                     const topic_sample& sample, std::string_view purpose) {
  if (!places.all().empty()) return;
  throw std::invalid_argument(
      sample.is_whole
          ? fmt::format("topic {} is empty, so it has no record to {}", topic.name(), purpose)
          : fmt::format("topic {} has no record to {} in the sample: widen --since or --sample",
                        topic.name(), purpose));
}

}  // namespace keyway
