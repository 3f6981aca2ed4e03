// Changes a topic's partitioner with a drain, and leaves its partition count alone. It records
// nothing, because a released gate would take a growth that adds no partition for damage.
#pragma once

#include "kafka/growth/protocol.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

struct switch_plan {
  partitioner source;
  topic_conditions conditions;
  audit_result written;
  std::uint64_t moved_keys =
      0;  // These sampled keys have a record that `source` would put elsewhere.
  std::vector<risk_kind> obstacles = {};  // Each stops the change, unless it is forced.
};

[[nodiscard]] switch_plan plan_switch(growing_topic& topic, const growth_order& order,
                                      const progress_handler& on_progress);

[[nodiscard]] std::string obstacle_text(risk_kind kind, const switch_plan& plan);
[[nodiscard]] std::string switch_plan_text(const switch_plan& plan, const config_lines& config);
// `drained_at` is in milliseconds since 1970, and is empty for a plan.
[[nodiscard]] std::string switch_json(const switch_plan& plan, const config_lines& config,
                                      std::optional<std::int64_t> drained_at);

}  // namespace keyway
