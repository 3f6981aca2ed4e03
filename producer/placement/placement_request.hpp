// Lists the partitioners and counts with which to place a stream of keys.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

struct candidate {
  partitioner source;
  std::vector<partition_count> counts;  // The starting count is first.
};

struct placement_request {
  // The first is today's partitioner. All start at the same count.
  std::vector<candidate> candidates;
  bool weighs_bytes = false;
  // These producers share the records that have no partition of their own.
  std::uint32_t producers = 1;
  std::size_t memory = std::size_t{2} << 30U;
  unsigned threads = 1;
  // This is called now and then, on the caller's thread, with the number of records read so far.
  std::function<void(std::uint64_t)> on_progress = [](std::uint64_t) {};

  [[nodiscard]] const partitioner& today() const { return candidates.front().source; }
  [[nodiscard]] partition_count starting_count() const { return candidates.front().counts.front(); }
};

}  // namespace keyway
