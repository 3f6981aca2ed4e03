#include "kafka/reader/gate_decision.hpp"

#include <algorithm>

#include "kafka/reader/topic_id.hpp"

namespace keyway {
namespace {

std::int64_t offset_in(const std::vector<std::int64_t>& offsets, std::size_t partition) {
  return partition < offsets.size() ? std::max<std::int64_t>(offsets[partition], -1) : -1;
}

// If the group has read from a partition, a gate opened it. Every lower partition was then open
// too.
std::int32_t partitions_read_before(const gate_facts& facts) {
  std::int32_t count = 1;
  for (std::size_t at = 0; at < facts.commits.size(); ++at) {
    const std::int64_t start = offset_in(facts.starts, at);
    if (start >= 0 && facts.commits[at] > start) count = static_cast<std::int32_t>(at) + 1;
  }
  return count;
}

// Returns false, and changes nothing, if the group has passed the barrier.
bool await_barrier(const growth_state& sealed, const gate_facts& facts, gate_decision& decision) {
  const bool may_lower = was_recreated(sealed, facts.id);
  std::vector<std::int64_t> barrier = sealed.barrier;
  std::vector<std::int64_t> to_go(barrier.size());
  gate_cause cause = gate_cause::none;
  for (std::size_t at = 0; at < barrier.size(); ++at) {
    const std::int64_t end = offset_in(facts.ends, at);
    if (may_lower && end >= 0) barrier[at] = std::min(barrier[at], end);
    const std::int64_t reached =
        std::max({offset_in(facts.commits, at), offset_in(facts.starts, at), std::int64_t{0}});
    if (reached >= barrier[at]) continue;
    to_go[at] = barrier[at] - reached;
    const bool is_past_end = end >= 0 && end < barrier[at];
    cause = std::max(cause, is_past_end ? gate_cause::past_end : gate_cause::behind);
  }
  if (cause == gate_cause::none) return false;
  decision.cause = cause;
  decision.barrier = std::move(barrier);
  decision.to_go = std::move(to_go);
  return true;
}

void find_awaited(const std::vector<growth_state>& growths, const gate_facts& facts,
                  gate_decision& decision) {
  for (const growth_state& growth : growths) {
    if (growth.phase > growth_phase::sealed) continue;
    if (growth.is_under_way()) {
      decision.cause = gate_cause::unsealed;
    } else if (growth.record_offset <= facts.passed || !await_barrier(growth, facts, decision)) {
      decision.passed = std::max(decision.passed, growth.record_offset);
      continue;
    }
    decision.awaited = &growth;
    return;
  }
}

}  // namespace

gate_decision decide_gate(const growth_history& history, const gate_facts& facts) {
  gate_decision decision{.open_below = facts.count, .passed = facts.passed};
  for (const growth_state& growth : history.understood()) {
    if (growth.phase != growth_phase::aborted)
      decision.rewind_from = std::min(decision.rewind_from, growth.from);
  }
  const bool is_understood = history.fault().empty();
  if (is_understood) find_awaited(history.understood(), facts, decision);
  if (!is_understood || facts.count == 0) {
    decision.cause = gate_cause::unreadable;
    decision.open_below = std::max(partitions_read_before(facts), facts.was_open);
    decision.rewind_from = std::min(decision.rewind_from, std::max(facts.was_open, 1));
  }
  if (decision.awaited != nullptr)
    decision.open_below = std::min(decision.open_below, decision.awaited->from);
  return decision;
}

std::string recorded_id(const growth_state& growth) {
  const auto field = growth.details.find("id");
  return field != growth.details.end() && is_topic_id(field->second) ? field->second : "";
}

bool was_recreated(const growth_state& growth, const std::string& topic_id) {
  const std::string recorded = recorded_id(growth);
  return !recorded.empty() && is_topic_id(topic_id) && recorded != topic_id;
}

}  // namespace keyway
