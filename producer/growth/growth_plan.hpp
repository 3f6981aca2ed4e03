#pragma once

#include "analysis/live_topic.hpp"
#include "audit/audit.hpp"
#include "growth/growing_topic.hpp"
#include "growth/order_probe.hpp"
#include "scan/sample.hpp"
#include "scan/topic_places.hpp"

namespace keyway {

struct growth_question {
  std::string spec;
  partition_count to;
  sample_choice sample;
  read_options reading;
  std::optional<std::chrono::milliseconds> watch_time;
  bool has_registry = false;
  bool is_external = false;
};

// What was seen before a growth. Finding it out changes nothing.
struct growth_plan {
  partitioner source;
  growth_step step;
  audit_result written;
  live_topic live;
  probed_growth moves = {};  // among the sampled keys
  bool keeps_order = false;
  // If it does not: an `elastic` that moves no key today, and a count, with which it would.
  std::optional<std::string> elastic_spec = {};
  std::optional<partition_count> safe_count = {};
  std::vector<std::string> foreign_writers = {};  // that still write, as "SPEC on N partitions"
  std::vector<std::string> past_writers = {};     // that seem to have stopped
  std::vector<std::string> streams_groups = {};
  std::vector<std::string> streams_topics = {};
  bool is_compacted = false;
  std::optional<std::string> refusal = {};  // the cluster's, if asked to add the partitions
  std::vector<std::string> notes = {};

  // Most keys are where nothing that is known puts them.
  [[nodiscard]] bool is_unexplained() const noexcept;
};

[[nodiscard]] growth_plan plan_growth(growing_topic& topic, const topic_access& records,
                                      const growth_question& asked,
                                      const progress_handler& on_progress);

}  // namespace keyway
