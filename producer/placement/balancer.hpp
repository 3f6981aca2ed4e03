// Gathers a stream's keys, and fits an elastic partitioner's next step to them.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "keys/key_source.hpp"
#include "placement/holdout.hpp"
#include "placement/key_tally.hpp"
#include "placement/order_probe.hpp"

namespace keyway {

inline constexpr std::int32_t max_balanced_partitions = 512;

struct balance_figures {
  double least_skew = 1;
  double unseen_share = 0;  // No partition gets more of the keys that the sample does not have.
  std::optional<holdout_figures> holdout = {};  // This is empty if the stream has no order.
  std::vector<std::uint64_t> given_up = {};  // This is the load that each old partition gives up.
  std::vector<std::int32_t> reserved = {};   // These new partitions have only pinned keys.

  [[nodiscard]] bool fails_holdout() const noexcept { return holdout && !holdout->holds_up; }
};

struct balanced_growth {
  partitioner source;
  placement placed;
  balance_figures figures;
};

// Returns why `start` cannot take a step to `to`, if it cannot.
[[nodiscard]] std::optional<std::string> obstacle_to_balance(const partitioner& start,
                                                             partition_count to);

class balancer {
 public:
  // `start` comes from start_of_step(). `run` gives today's partitioner, the starting count and the
  // limits. `counts` are the counts to fit, and none may have an obstacle.
  balancer(const partitioner& start, const placement_request& run,
           const std::vector<partition_count>& counts);

  // Every record of the stream must be added once. Threads: any, concurrently.
  void add(unsigned thread, std::span<const counted_key> keys);

  // The holdout needs the stream's order, from one of these two.
  // Threads: any, concurrently.
  void add_order(const key_batch& batch);
  // The sample's keys are ids in `keys`, and its groups are timestamps.
  void set_order(const order_sample& sample, const key_index& keys);

  // Call it once, after adding and before fitting.
  void finish(const stream_summary& stream);

  // Threads: any, concurrently.
  [[nodiscard]] balanced_growth fit(partition_count to) const;

 private:
  struct cell_totals {
    volume size;
    std::uint64_t keys = 0;
  };
  struct worker {
    std::mutex mutex;
    large_vector<cell_totals> cells;
  };

  [[nodiscard]] const partitioner& start() const { return run_.candidates.back().source; }
  [[nodiscard]] fit_problem problem_at(std::size_t row) const;
  void add_cells(const planned_step& step, balanced_growth& growth) const;

  placement_request run_;
  key_slots slots_;
  std::deque<worker> workers_;
  key_tally ruled_tally_;

  std::mutex order_mutex_;
  order_sample order_;
  std::atomic<std::uint64_t> stride_ = 1;
  std::atomic<bool> has_counts_ = false;

  // finish() sets these.
  stream_summary stream_;
  std::vector<std::uint64_t> cell_loads_;
  scenario ruled_;
  scenario keyless_;
  std::optional<sample_halves> halves_;
};

// This is a sample whose keys are already counted. A key may be listed several times.
struct counted_sample {
  std::vector<counted_key> keys;
  bool weighs_bytes = false;
  // If the order is known, these two are the arguments of balancer::set_order().
  const order_sample* order = nullptr;
  const key_index* index = nullptr;
};

// Fits the step that follows `source`. Throws std::invalid_argument if it can have none.
[[nodiscard]] balanced_growth fit_growth(const partitioner& source, growth_step step,
                                         counted_sample sample);

}  // namespace keyway
