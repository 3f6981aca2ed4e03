#pragma once

#include <cstdint>

#include "librdkafka/host_api.hpp"

namespace keyway {

// How the producer would place records with no plugin, for topics that the config does not name.
struct host_placement {
  // Must be read before the plugin changes `conf`.
  host_placement(const host_api& api, rd_kafka_conf_t* conf);

  // Would librdkafka keep this record from the partitioner, and stick to a partition for a time?
  [[nodiscard]] bool sticks(const void* key, std::size_t key_size) const noexcept {
    return key == nullptr ? null_keys_stick : key_size == 0 && empty_keys_stick;
  }

  partitioner_callback own_callback;  // null unless the program set one
  partitioner_callback partitioner;
  std::int64_t sticky_span_ms;
  bool null_keys_stick = false;
  bool empty_keys_stick = false;
};

}  // namespace keyway
