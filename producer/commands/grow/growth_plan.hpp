#pragma once

#include "findings/live_topic.hpp"
#include "kafka/growth/growing_topic.hpp"
#include "kafka/topic/growth_facts.hpp"

namespace keyway {

struct growth_question {
  std::string spec;
  partition_count to;
  sampling sample;
  std::optional<std::chrono::milliseconds> watch_time;
  growth_way way;
};

// What was seen before a growth. Finding it out changes nothing.
struct growth_plan {
  growth_facts facts;
  audit_result written;
  live_topic live;
  probed_growth moves;  // among the sampled keys
  std::vector<std::string> notes;

  [[nodiscard]] const partitioner& source() const noexcept { return facts.change.source; }
};

[[nodiscard]] growth_plan plan_growth(growing_topic& topic, const topic_access& records,
                                      const growth_question& asked,
                                      const progress_handler& on_progress);

}  // namespace keyway
