// A landmark is a record that identifies a topic whose id is unknown. A recreated topic is very
// unlikely to have the same record, with the same timestamp, at the same offset.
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
  // The digest covers the timestamp, the key and the value.
  std::string digest;
};

// Picks a record near the end of the largest range, which retention deletes last. Returns none if
// no record can be fetched.
[[nodiscard]] std::optional<landmark> landmark_in(const topic_access& topic,
                                                  std::span<const offset_range> ranges);

// Returns false if the check is impossible, as when retention or compaction has removed the record.
// Throws topic_replaced if another record is in its place, or if the partition ends before it.
[[nodiscard]] bool is_still_there(const topic_access& topic, const landmark& mark);

// Throws topic_replaced if a partition is missing, or ends before its range does.
void require_still_held(const topic_access& topic, std::span<const offset_range> ranges);

// Returns a SHA-256 of the words that also depends on where each word ends.
[[nodiscard]] std::string digest_of(const std::vector<std::string>& words);

}  // namespace keyway
