// Where a topic's id cannot be learned, one of its records stands in for it: a recreated topic
// hardly has the same record, with the same timestamp, at the same offset.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "kafka/topic/ranges.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

struct landmark {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::string digest;  // of the timestamp, the key and the value
};

// Near the end of the largest range, where retention comes last. None if no record comes.
[[nodiscard]] std::optional<landmark> landmark_in(const topic_access& topic,
                                                  std::span<const offset_range> ranges);

// False if that cannot be told, as when retention or compaction has taken the record. Throws
// topic_replaced if another is in its place, or the partition ends before it.
[[nodiscard]] bool is_still_there(const topic_access& topic, const landmark& mark);

// Throws topic_replaced if a partition is missing, or ends before its range does.
void require_still_held(const topic_access& topic, std::span<const offset_range> ranges);

// Of some words, each kept apart from the next.
[[nodiscard]] std::string digest_of(const std::vector<std::string>& words);

}  // namespace keyway
