#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

struct candidate {
  partitioner source;
  std::vector<partition_count> counts;  // the starting count first
};

struct plan_request {
  // The first is today's partitioner. All start at the same count.
  std::vector<candidate> candidates;
  bool weighs_bytes = false;
  std::uint32_t producers = 1;  // among which records without a partition of their own are shared
  std::size_t memory = std::size_t{2} << 30U;
  unsigned threads = 1;
  // Called now and then, on the caller's thread, with the records read so far.
  std::function<void(std::uint64_t)> on_progress = [](std::uint64_t) {};

  [[nodiscard]] const partitioner& today() const { return candidates.front().source; }
  [[nodiscard]] partition_count starting_count() const { return candidates.front().counts.front(); }
};

}  // namespace keyway
