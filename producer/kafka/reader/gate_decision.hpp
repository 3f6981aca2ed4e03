// Which partitions a gate opens. partitioners/conformance/README.md has the rules, and the cases
// that every gate passes.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "kafka/reader/growth_log.hpp"

namespace keyway {

// What a gate knows of one topic. An offset that is negative or missing is not known.
struct gate_facts {
  // The history is at least as new as this many partitions. 0 if the state cannot be read now.
  std::int32_t count = 0;
  std::vector<std::int64_t> commits = {};
  std::vector<std::int64_t> starts = {};
  std::vector<std::int64_t> ends = {};
  std::string id = {};        // the topic's, if it is known
  std::int32_t was_open = 0;  // `open_below`, when the state was last readable
  std::int64_t passed = -1;   // from the last decision
};

enum class gate_cause : std::uint8_t { none, unsealed, behind, past_end, unreadable };

struct gate_decision {
  static constexpr std::int32_t no_partition = std::numeric_limits<std::int32_t>::max();

  std::int32_t open_below = 0;
  // From here up, a partition with no commit starts at its beginning.
  std::int32_t rewind_from = no_partition;
  gate_cause cause = gate_cause::none;
  std::int64_t passed = -1;  // the record offset of the last growth whose barrier is passed

  // The first growth that the group has not passed. It points into the history.
  const growth_state* awaited = nullptr;
  std::vector<std::int64_t> barrier = {};  // of that growth, if it is sealed
  std::vector<std::int64_t> to_go = {};
};

[[nodiscard]] gate_decision decide_gate(const growth_history& history, const gate_facts& facts);

// The id of the topic that grew. Empty if the record has none, or none in Kafka's form.
[[nodiscard]] std::string recorded_id(const growth_state& growth);

// True only if both ids are known, and differ.
[[nodiscard]] bool was_recreated(const growth_state& growth, const std::string& topic_id);

}  // namespace keyway
