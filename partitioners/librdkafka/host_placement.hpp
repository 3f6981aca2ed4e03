// Records how the producer places records without a plugin, for topics that the config omits.
#pragma once

#include <cstdint>

#include "librdkafka/host_api.hpp"

namespace keyway {

struct host_placement {
  // Construct this before the plugin changes `conf`.
  host_placement(const host_api& api, rd_kafka_conf_t* conf);

  // Returns true if librdkafka would skip the partitioner and use its sticky partition.
  [[nodiscard]] bool sticks(const void* key, std::size_t key_size) const noexcept {
    return key == nullptr ? null_keys_stick : key_size == 0 && empty_keys_stick;
  }

  partitioner_callback own_callback;  // It is null unless the program set a callback.
  partitioner_callback partitioner;
  std::int64_t sticky_span_ms;
  bool null_keys_stick = false;
  bool empty_keys_stick = false;
};

}  // namespace keyway
