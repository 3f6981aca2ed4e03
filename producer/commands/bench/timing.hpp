// Measures what each partitioner costs, alone and in a producer.
// The partitioners take turns, so that other load on the machine affects them all equally.
#pragma once

#include <cmath>

#include "commands/bench/key_pool.hpp"
#include "kafka/topic/load.hpp"

namespace keyway {

struct timing_request {
  std::vector<producer_partitioner> subjects;
  partition_count count;
  std::vector<unsigned> threads;  // The thread counts rise from 1.
  std::size_t value_size;
};

// `noise` is the share of `value` by which another measurement may well differ.
struct noisy_figure {
  double value = 0;
  double noise = 0;

  [[nodiscard]] bool is_within_noise_of(noisy_figure other) const noexcept {
    return std::abs(value - other.value) <= (value * noise) + (other.value * other.noise);
  }
};

struct partitioner_cost {
  std::string spec;
  // These are the median, the fastest and the slowest round on one thread.
  double nanoseconds = 0;
  double least_nanoseconds = 0;
  double most_nanoseconds = 0;
  noisy_figure speed = {};  // It is relative to the first subject.
  // There is one rate for each thread count. The threads share one instance.
  std::vector<double> keys_per_second = {};
  std::vector<double> thread_noise = {};  // This is the noise of each rate over the first.
  noisy_figure records_per_second = {};   // This rate is measured through a producer.

  [[nodiscard]] double share_of_producer() const noexcept {
    return nanoseconds * records_per_second.value / 1e9;
  }
};

// `target` must have the request's partition count. Throws std::runtime_error if a partitioner
// fails to place a key.
[[nodiscard]] std::vector<partitioner_cost> time_partitioners(const key_pool& pool,
                                                              const timing_request& request,
                                                              const load_target& target,
                                                              const progress_handler& on_progress);

}  // namespace keyway
