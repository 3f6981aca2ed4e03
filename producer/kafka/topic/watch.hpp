#pragma once

#include <chrono>

#include "base/progress.hpp"
#include "findings/live_topic.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

struct watch_result {
  live_topic topic;  // without what a sample tells
  std::vector<std::string> notes;
};

// Looks at the topic's ends and its groups' commits twice. By default it waits two seconds between,
// or six if a group has lag, which is longer than consumers usually go between commits.
[[nodiscard]] watch_result watch_topic(const topic_access& topic,
                                       std::optional<std::chrono::milliseconds> duration,
                                       const progress_handler& on_progress);

}  // namespace keyway
