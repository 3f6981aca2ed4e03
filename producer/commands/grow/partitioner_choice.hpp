// Works out a growth's partitioner from the flags, the records and the earlier growths.
#pragma once

#include "cli/command.hpp"
#include "kafka/growth/growth_terms.hpp"
#include "kafka/topic/growth_facts.hpp"
#include "placement/balancer.hpp"

namespace keyway {

struct chosen_partitioner {
  partitioner source;
  std::optional<balanced_growth> new_fit = {};  // No producer can have this fit yet.
  bool keeps_aborted_fit = false;
};

// An `elastic` that is given without its base or its steps gets those that the topic already has.
class partitioner_choice {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Throws std::invalid_argument if a flag is bad. It needs no cluster.
  void check() const;
  [[nodiscard]] bool is_given() const noexcept { return spec_ || balances_; }
  [[nodiscard]] bool balances() const noexcept { return balances_; }

  // Returns what an audit should try for this growth.
  [[nodiscard]] std::vector<partitioner> suspects(growth_step step) const;
  // Both throw std::invalid_argument if the flags do not suit the growth.
  [[nodiscard]] chosen_partitioner for_new(growth_step step, const audited_sample& sample,
                                           const std::vector<growth_terms>& earlier) const;
  [[nodiscard]] partitioner for_recorded(const growth_terms& terms) const;
  // This is for a change that adds no partition. It throws as those two do.
  [[nodiscard]] partitioner in_place(partition_count count) const;

 private:
  [[nodiscard]] bool weighs_bytes() const;
  [[nodiscard]] partitioner given(partition_count base) const;
  [[nodiscard]] partitioner before_fit(growth_step step, const audit_result& written,
                                       const std::vector<growth_terms>& earlier) const;

  std::optional<std::string> spec_;
  std::optional<std::string> weight_;
  bool balances_ = false;
};

}  // namespace keyway
