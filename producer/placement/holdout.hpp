// Tests whether a fit is likely to last, by fitting on the older half of a sample and judging that
// fit on the newer half.
#pragma once

#include <optional>

#include "placement/key_slots.hpp"
#include "placement/order_sample.hpp"
#include "placement/step_fit.hpp"

namespace keyway {

// Each figure is a skew on the newer half.
struct holdout_figures {
  double skew = 1;
  double elastic_skew = 1;  // This is with no new step.
  double least_skew = 1;
  // The input had one partition after another, so each partition was halved on its own.
  bool is_by_partition = false;
  bool holds_up = false;
};

class sample_halves {
 public:
  // The rows' keys are words. `is_by_time` says that their groups are timestamps. `slots` must
  // outlive the halves.
  sample_halves(large_vector<order_sample::row> rows, const key_slots& slots, bool is_by_time);

  // `whole` is the problem of the whole sample. The result is empty if the rows have no usable
  // order.
  [[nodiscard]] std::optional<holdout_figures> judge(const fit_problem& whole) const;

 private:
  const key_slots* slots_;
  bool is_by_partition_ = false;
  std::vector<std::uint64_t> older_cells_;
  std::vector<std::uint64_t> newer_cells_;
  std::vector<large_vector<order_sample::row>> newer_rows_;
};

}  // namespace keyway
