// What partitioners cost. They take turns, so that other load on the machine falls on all alike.
#pragma once

#include "commands/bench/key_pool.hpp"
#include "kafka/topic/load.hpp"

namespace keyway {

struct timing_request {
  std::vector<producer_partitioner> subjects;
  partition_count count;
  std::vector<unsigned> threads;  // rising from 1
  std::size_t value_size;
};

struct partitioner_cost {
  std::string spec;
  // The median round on one thread, and the quickest and the slowest.
  double nanoseconds = 0;
  double least_nanoseconds = 0;
  double most_nanoseconds = 0;
  std::vector<double> keys_per_second = {};  // for each number of threads, on one instance
  double records_per_second = 0;             // through a producer

  [[nodiscard]] double share_of_producer() const noexcept {
    return nanoseconds * records_per_second / 1e9;
  }
};

// `target` has the request's count. Throws std::runtime_error if a partitioner fails a key.
[[nodiscard]] std::vector<partitioner_cost> time_partitioners(const key_pool& pool,
                                                              const timing_request& request,
                                                              const load_target& target,
                                                              const progress_handler& on_progress);

}  // namespace keyway
