// Watches a topic for a few seconds, to measure its rates and its groups' lag.
#pragma once

#include <chrono>

#include "base/progress.hpp"
#include "findings/live_topic.hpp"
#include "kafka/client/group_admin.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// A look is one reading of a topic's end offsets and of its groups.
struct topic_look {
  std::vector<std::int64_t> ends;
  std::chrono::steady_clock::time_point time;
  group_survey groups;

  [[nodiscard]] std::int64_t commit_of(const std::string& group, std::size_t partition) const;
  [[nodiscard]] bool has_lag() const;
};

// By default the looks are two seconds apart. If a group has lag they are six seconds apart, which
// is longer than the usual commit interval.
void wait_between_looks(std::optional<std::chrono::milliseconds> duration, bool has_lag,
                        const progress_handler& on_progress);

// Says whether a range of offsets holds a record that a consumer would receive.
using record_test =
    std::function<bool(std::int32_t partition, std::int64_t begin, std::int64_t end)>;

// The fields that come from a sample are left empty.
[[nodiscard]] live_topic topic_between(const std::string& name, const topic_description& layout,
                                       const topic_look& first, const topic_look& second,
                                       const std::vector<std::int64_t>& starts,
                                       const record_test& has_record);

struct watch_result {
  // The fields that come from a sample are left empty.
  live_topic topic;
  std::vector<std::string> notes;
};

// Takes two looks at the topic, and compares them.
[[nodiscard]] watch_result watch_topic(const topic_access& topic,
                                       std::optional<std::chrono::milliseconds> duration,
                                       const progress_handler& on_progress);

}  // namespace keyway
