// Gathers what `grow` shows before a growth. It changes nothing on the cluster.
#pragma once

#include "commands/grow/partitioner_choice.hpp"
#include "findings/live_topic.hpp"
#include "kafka/growth/growing_topic.hpp"
#include "kafka/topic/growth_facts.hpp"

namespace keyway {

struct growth_question {
  const partitioner_choice* choice;
  growth_step step;
  sampling sample;
  std::optional<std::chrono::milliseconds> watch_time;
  growth_way way;
};

struct growth_plan {
  growth_facts facts;
  audit_result written;
  live_topic live;
  probed_growth moves;  // among the sampled keys
  std::vector<std::string> notes;
  std::optional<balanced_growth> new_fit;

  [[nodiscard]] const partitioner& source() const noexcept { return facts.change.source; }
};

[[nodiscard]] growth_plan plan_growth(growing_topic& topic, const growth_question& question,
                                      const progress_handler& on_progress);

}  // namespace keyway
