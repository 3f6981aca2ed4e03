// Runs a growth, an abort or a release on a real cluster. step.hpp makes the decisions.
#pragma once

#include <set>

#include "kafka/growth/growing_topic.hpp"
#include "kafka/topic/growth_facts.hpp"

namespace keyway {

struct growth_order {
  growth_terms terms;  // with `from` and `to`, but with nothing that the steps fill in
  partitioner source;
  sampling sample = {};  // chooses the records whose writers must agree with `source`
  // A plan's findings from such a sample. For a minute, the growth uses them instead of a new read.
  std::optional<change_facts> planned_change = {};
  std::chrono::milliseconds quiet_time{};  // how long no record may arrive in a drain
  std::set<std::string> ignored_groups = {};
  // Force accepts the risks that exist at the start. It also lets `terms` correct the changeover of
  // a growth whose partitions have been added.
  bool is_forced = false;
  // Returns once the operator has done their part, or throws. It is called only while the growth is
  // pending.
  std::function<void()> confirm = [] {};
};

// No partition was added, because of `risks`.
struct growth_stopped : std::runtime_error {
  growth_stopped(growth_facts observed, std::vector<growth_risk> stopping, bool is_on_record)
      : std::runtime_error("a risk stops the growth"),
        facts(std::move(observed)),
        risks(std::move(stopping)),
        is_recorded(is_on_record) {}

  growth_facts facts;
  std::vector<growth_risk> risks;
  bool is_recorded;
};

// Continues the growth from its recorded state until it is sealed or released, and returns it. A
// second run, later or at the same time, does no harm. It checks for risks before it records the
// growth and again before it adds partitions, and throws growth_stopped if it finds any.
[[nodiscard]] growth_terms run_growth(growing_topic& topic, const growth_order& order);

// Both throw std::runtime_error if there is no growth that they can end.
void abort_growth(growing_topic& topic);
void release_growth(growing_topic& topic);

}  // namespace keyway
