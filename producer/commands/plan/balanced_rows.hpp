// Adds a plan's balanced growths, both on request and as a cure for skew.
#pragma once

#include <memory>

#include "commands/plan/decision.hpp"
#include "placement/balancer.hpp"

namespace keyway {

class balanced_rows {
 public:
  // Call it before the keys are read. Throws std::invalid_argument if the user asked for a fit that
  // cannot be made.
  explicit balanced_rows(const question& request);

  // This is what place_keys() must feed. It is null if no count can be fitted.
  [[nodiscard]] balancer* fitter() const noexcept { return fitter_.get(); }
  // A fit adds its step to this partitioner. It is empty if today's partitioner has no elastic
  // form.
  [[nodiscard]] const std::optional<partitioner>& start() const noexcept { return start_; }

  // Returns true if today's skew calls for a fit, and the records are where a fit would assume.
  [[nodiscard]] bool would_help(const decision& plan) const;

  // `plan` must have its recommendation among the other rows. Call it only once.
  [[nodiscard]] std::vector<plan_row> fit(const decision& plan);

 private:
  [[nodiscard]] std::vector<partition_count> counts_for(const decision& plan) const;

  std::optional<partitioner> start_;
  std::vector<partition_count> counts_;
  std::unique_ptr<balancer> fitter_;
};

}  // namespace keyway
