// Asks the cluster for the facts that findings/risks.hpp judges. It changes nothing.
#pragma once

#include <memory>

#include "findings/risks.hpp"
#include "kafka/topic/sample.hpp"
#include "kafka/topic/topic_places.hpp"

namespace keyway {

// A request that fails is no error. Its cause goes in the result's `unanswered`, which the caller
// must report.
[[nodiscard]] topic_conditions conditions_of(const topic_access& topic,
                                             const std::string& state_topic);
// This is like conditions_of(), but it leaves out the groups and the state topic.
[[nodiscard]] topic_conditions replication_of(const topic_access& topic);

struct sampling {
  sample_choice choice = {};
  read_options reading = {};
  bool has_registry = false;
};

struct audited_sample {
  std::unique_ptr<key_places> places;
  audit_result written;
  bool is_whole = false;
};

// The audit tries `own` as well as the partitioners that keyway knows.
[[nodiscard]] audited_sample audit_newest(const topic_access& topic, const partitioner& own,
                                          const sampling& how, const progress_handler& on_progress);

}  // namespace keyway
