// Decides which partitions a gate opens.
// partitioners/conformance/gates.md has the rules, and the cases that every gate must pass.
#pragma once

#include <cstdint>
#include <keyway/reader.hpp>
#include <limits>
#include <string>
#include <vector>

#include "kafka/reader/growth_log.hpp"

namespace keyway {

// These are the facts that a gate has about one topic. A negative or missing offset is unknown.
struct gate_facts {
  // The history includes every growth up to this partition count. The count is 0 if the state topic
  // cannot be read now.
  std::int32_t count = 0;
  std::vector<std::int64_t> commits = {};
  std::vector<std::int64_t> starts = {};
  std::vector<std::int64_t> ends = {};
  std::string id = {};        // This is the topic id, or empty if it is unknown.
  std::int32_t was_open = 0;  // This was `open_below` when the state topic was last readable.
  std::int64_t passed = -1;   // This is `passed` from the previous decision.
};

struct gate_decision {
  static constexpr std::int32_t no_partition = std::numeric_limits<std::int32_t>::max();

  std::int32_t open_below = 0;
  // From this partition up, a partition with no committed offset starts at its beginning.
  std::int32_t rewind_from = no_partition;
  gate_cause cause = gate_cause::none;
  // This is the state topic offset of the last growth whose barrier the group has reached.
  std::int64_t passed = -1;

  // This points into the history, at the first growth whose barrier the group has not reached.
  const growth_state* awaited = nullptr;
  std::vector<std::int64_t> barrier = {};  // This is the awaited growth's barrier, if it is sealed.
  std::vector<std::int64_t> to_go = {};
};

[[nodiscard]] gate_decision decide_gate(const growth_history& history, const gate_facts& facts);

// Returns the id of the topic that grew, or an empty string if the record has no valid id.
[[nodiscard]] std::string recorded_id(const growth_state& growth);

// Returns true only if both topic ids are known and they differ.
[[nodiscard]] bool was_recreated(const growth_state& growth, const std::string& topic_id);

}  // namespace keyway
