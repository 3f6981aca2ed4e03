// Produces a stream of keys to a topic, and reports where the records landed.
#pragma once

#include <cstddef>
#include <string>

#include "base/progress.hpp"
#include "kafka/client/latency.hpp"
#include "kafka/client/producer_partitioner.hpp"
#include "keys/key_source.hpp"
#include "placement/placement.hpp"

namespace keyway {

struct load_target {
  client_config config;
  // The topic must exist.
  std::string topic;
  partition_count count;
};

struct load_result {
  std::uint64_t null_keys = 0;
  // The placement comes from the delivery reports.
  placement landed;
  throughput run;
};

// Streams the keys to a topic, each with a value of `value_size` bytes that starts with the
// record's number, in decimal. The target is opened only once the input has proved to have a
// record. Throws std::runtime_error if a record fails delivery.
[[nodiscard]] load_result load_topic(key_source& keys, const producer_partitioner& choice,
                                     const std::function<load_target()>& open_target,
                                     std::size_t value_size, const progress_handler& on_progress);

}  // namespace keyway
