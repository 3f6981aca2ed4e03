// The steps of a growth. docs/growth-protocol.md says why each is as it is.
#pragma once

#include <set>

#include "kafka/growth/growing_topic.hpp"
#include "kafka/topic/growth_facts.hpp"

namespace keyway {

struct growth_order {
  growth_terms terms;  // with `from` and `to`, and nothing that the steps fill in
  partitioner source;
  sampling sample = {};  // of the records whose writers must agree with `source`
  // What a plan has just found from such a sample. It spares the growth a read, for a minute.
  std::optional<change_facts> planned_change = {};
  std::chrono::milliseconds quiet_time{};  // for a drain: how long nothing must arrive
  std::set<std::string> ignored_groups = {};
  // It accepts the risks that are there at the start, and corrects the time of a growth whose
  // partitions are there.
  bool is_forced = false;
  // Returns once the operator has done their part, or throws. Not called once partitions exist.
  std::function<void()> confirm = [] {};
};

// No partition was added, because of `risks`.
struct growth_stopped : std::runtime_error {
  growth_stopped(growth_facts seen, std::vector<growth_risk> stopping, bool is_on_record)
      : std::runtime_error("a risk stops the growth"),
        facts(std::move(seen)),
        risks(std::move(stopping)),
        is_recorded(is_on_record) {}

  growth_facts facts;
  std::vector<growth_risk> risks;
  bool is_recorded;
};

// Takes the growth from wherever it stands until it is sealed or released, and returns it. Each
// step starts from the recorded state, so a second run, later or meanwhile, does no harm. It looks
// for risks before it records the growth and again before it adds partitions, and throws
// growth_stopped.
[[nodiscard]] growth_terms run_growth(growing_topic& topic, const growth_order& order);

// Throws std::invalid_argument if partitions that are added now could not be known in time.
void require_time_to_add(const growth_terms& terms);

// Both return the growth that they ended, and throw std::runtime_error if there is none to end.
growth_terms abort_growth(growing_topic& topic);
growth_terms release_growth(growing_topic& topic);

}  // namespace keyway
