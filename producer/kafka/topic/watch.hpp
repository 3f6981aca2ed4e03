// Watches a topic for a few seconds, to measure its rates and its groups' lag.
#pragma once

#include <chrono>

#include "base/progress.hpp"
#include "findings/live_topic.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

struct watch_result {
  // The fields that come from a sample are left empty.
  live_topic topic;
  std::vector<std::string> notes;
};

// Reads the topic's end offsets and its groups' commits twice. By default the readings are two
// seconds apart. If a group has lag they are six seconds apart, which is longer than the usual
// commit interval.
[[nodiscard]] watch_result watch_topic(const topic_access& topic,
                                       std::optional<std::chrono::milliseconds> duration,
                                       const progress_handler& on_progress);

}  // namespace keyway
