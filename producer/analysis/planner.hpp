#pragma once

#include <functional>
#include <vector>

#include "analysis/placement.hpp"
#include "keys/key_source.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

struct plan_request {
  std::vector<partitioner> partitioners;
  std::vector<partition_count> counts;  // the starting count first
  unsigned threads = 1;
  // Called now and then, on the caller's thread, with the records read so far.
  std::function<void(std::uint64_t)> on_progress = [](std::uint64_t) {};
};

// Reads the keys once. Throws std::invalid_argument on bad input, and std::runtime_error if a
// partitioner fails any record.
[[nodiscard]] plan_result plan(key_source& keys, const plan_request& request);

}  // namespace keyway
