// Finds the partitioners that `grow` recorded for a topic, which an audit could not guess.
#pragma once

#include <optional>
#include <vector>

#include "findings/audit.hpp"
#include "kafka/reader/state_topic.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// `topic` must outlive the result.
[[nodiscard]] state_topic state_topic_beside(const topic_access& topic, std::string name);

// The result is empty unless the record names one of keyway's own keyed partitioners. A record must
// never make keyway load any other library.
[[nodiscard]] std::optional<partitioner> partitioner_in(const growth_state& growth);
[[nodiscard]] std::optional<partitioner> recorded_partitioner(const std::string& spec);

struct recorded_partitioners {
  // These have steps, rules or a key part, and have placed keys. The newest is first.
  std::vector<partitioner> sources;
  std::string failure = {};  // This says why the state topic could not be read.

  // Returns `own`, followed by the recorded partitioners.
  [[nodiscard]] std::vector<partitioner> after(std::vector<partitioner> own) const;
  // Adds a note if the failure may be why some records are unexplained.
  void note_failure(const audit_result& written, std::vector<std::string>& notes) const;
};

[[nodiscard]] recorded_partitioners recorded_in(const growth_history& history,
                                                partition_count count);

// A state topic that cannot be read is no error.
[[nodiscard]] recorded_partitioners read_recorded_partitioners(const topic_access& topic,
                                                               const std::string& state_topic_name);

}  // namespace keyway
