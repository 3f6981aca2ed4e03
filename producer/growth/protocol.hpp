// The steps of a growth. docs/growth-protocol.md says why each is as it is.
#pragma once

#include <set>

#include "growth/growing_topic.hpp"

namespace keyway {

struct growth_order {
  growth_terms terms;  // with `from` and `to`, and nothing that the steps fill in
  // For a drain: how long nothing must arrive, and the groups not to wait for.
  std::chrono::milliseconds quiet_time{};
  std::set<std::string> ignored_groups = {};
  bool corrects_time = false;  // of a growth whose partitions are there
  // Returns once the operator has done their part, or throws. Not called once partitions exist.
  std::function<void()> confirm = [] {};
};

// Takes the growth from wherever it stands until it is sealed or released, and returns it. Each
// step starts from the recorded state, so a second run, later or meanwhile, does no harm.
[[nodiscard]] growth_terms run_growth(growing_topic& topic, const growth_order& order);

// Throws std::invalid_argument if partitions that are added now could not be known in time.
void require_time_to_add(const growth_terms& terms);

// Both return the growth that they ended, and throw std::runtime_error if there is none to end.
growth_terms abort_growth(growing_topic& topic);
growth_terms release_growth(growing_topic& topic);

}  // namespace keyway
