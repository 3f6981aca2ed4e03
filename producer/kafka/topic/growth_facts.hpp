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
  bool keeps_order = false;  // A fit needs the order of the records.
};

struct audited_sample {
  std::unique_ptr<key_places> places;
  audit_result written;
  bool is_whole = false;
};

// The audit tries `own` and the recorded partitioners, as well as those that keyway knows.
[[nodiscard]] audited_sample audit_newest(const topic_access& topic, const std::string& state_topic,
                                          std::vector<partitioner> own, const sampling& how,
                                          const progress_handler& on_progress);

}  // namespace keyway
