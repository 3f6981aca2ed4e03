// Decides the next step of a growth, an abort or a release, with no I/O and no clock.
// docs/growth-protocol.md explains why the steps are safe.
#pragma once

#include <functional>

#include "kafka/growth/growth_terms.hpp"

namespace keyway {

// One observation of a topic. The driver must read the fields in this order, so that the count is
// at least as new as the state, and the clocks are at least as new as both.
struct growth_view {
  std::vector<growth_terms> growths;  // oldest first
  std::int32_t count = 0;
  std::optional<std::string> topic_id;
  std::int64_t now = 0;                    // milliseconds since 1970; this clock may jump
  std::chrono::milliseconds steady_now{};  // since any fixed moment; this clock never jumps
};

// What the driver does with an action's terms. A write has no effect if another run has written
// since the observation.
enum class action_kind : std::uint8_t {
  look_again,
  wait,                // pauses briefly; the message says what the run waits for
  check_risks,         // throws if a risk stops the growth, and fills in `forced_risks`
  drain,               // waits for the drain, fills in `drained_offsets`, and then checks risks
  confirm,             // returns once the operator has confirmed
  begin,               // prepares the state topic, and writes the terms
  record,              // writes the terms
  announce_request,    // writes the terms, which say that a request for partitions will follow
  request_partitions,  // sends one CreatePartitions request, which may be lost
  watch,               // pauses briefly, and counts the new partitions' records in `early_records`
  measure_barrier,     // fills in the barrier, `is_barrier_doubtful` and `early_groups`
  finish
};

// What one run carries from a step to the next. A killed run loses it, which does no harm.
struct run_memory {
  action_kind last_action = action_kind::look_again;
  growth_terms outcome;  // the last action's terms, with what the driver filled in
  std::int32_t last_count = 0;
  std::chrono::milliseconds last_seen_at{};
  // The newest record's offset, and the steady time at which this run first saw that record.
  std::int64_t record_offset = -1;
  std::chrono::milliseconds record_seen_at{};
  bool has_begun = false;
  bool are_waits_recorded = false;
  bool has_checked_risks = false;
  bool is_confirmed = false;
  bool has_asked_tool = false;
  std::optional<std::int64_t> told_seal_at;
  std::optional<std::int64_t> early_records;
};

struct growth_action {
  action_kind kind;
  growth_terms terms;
  std::string message;  // for the operator, or empty
  run_memory memory;    // for the next step
};

// Each of these throws if the run cannot go on. `goal` is the growth that the operator asked for.
[[nodiscard]] growth_action next_to_grow(const growth_terms& goal, bool is_forced,
                                         const growth_view& view, run_memory memory);
[[nodiscard]] growth_action next_to_abort(const growth_view& view, run_memory memory);
[[nodiscard]] growth_action next_to_release(const growth_view& view, run_memory memory);

using growth_decision = std::function<growth_action(const growth_view&, run_memory)>;

// Observes, decides and performs until an action is `finish`, and returns that action's terms.
// `perform` fills in the terms of the action that it is given.
growth_terms drive(const std::function<growth_view()>& observe, const growth_decision& decide,
                   const std::function<void(growth_action&)>& perform);

// Throws std::invalid_argument if producers might not notice, before the changeover, partitions
// that are added at `now`.
void require_time_to_add(const growth_terms& terms, std::int64_t now);

}  // namespace keyway
