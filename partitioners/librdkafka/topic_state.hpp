#pragma once

#include <keyway/plugin.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "librdkafka/host_log.hpp"
#include "librdkafka/host_placement.hpp"
#include "librdkafka/producer_config.hpp"
#include "options/plugin_instance.hpp"
#include "strategies/keyless.hpp"

namespace keyway {

// The arguments of librdkafka's partitioner callback.
struct partition_request {
  const rd_kafka_topic_t* topic;
  const void* key;
  std::size_t key_size;
  std::int32_t count;
  void* topic_opaque;
  void* message_opaque;
};

// What the topics of one producer share. All of it outlives them.
struct producer_context {
  const host_api* api;
  const keyway_plugin* plugin;
  const producer_config* config;
  const host_placement* placement;
  host_log* log;
};

// One topic of one producer. Threads: any, concurrently.
class topic_state {
 public:
  static constexpr const char* bypass_message =
      "the partitioner is NOT in use, because the program opened the topic with its own topic "
      "config: open it without a topic config, or run the program under `keyway exec`";

  topic_state(const producer_context& context, std::string name);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  // Why every record fails. Empty if all is well.
  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

  // Returns the count to fail the record, which is librdkafka's only way.
  [[nodiscard]] std::int32_t partition(const partition_request& request,
                                       std::int64_t record_size) noexcept;

  // Whether this key alone decides, and partition() has already seen the handle with no hold.
  [[nodiscard]] bool has_shortcut(const rd_kafka_topic_t* handle, const void* key,
                                  std::size_t key_size) const noexcept {
    return key != nullptr && key_size > 0 &&
           shortcut_handle_.load(std::memory_order_relaxed) == handle;
  }
  // What partition() then gives.
  [[nodiscard, gnu::noinline]] std::int32_t partition_by_key(const void* key, std::size_t key_size,
                                                             std::int32_t count) const noexcept;

  // Only from within partition().
  [[nodiscard]] bool has_leader(const partition_request& request, std::int32_t partition) noexcept;

  // A record that was sent without a partition, and delivered although partition() never saw its
  // topic, shows that the host dropped the callback. Both return whether it is such a probe.
  [[nodiscard]] bool note_sent(const rd_kafka_message_t& message) noexcept;
  [[nodiscard]] bool note_acknowledged(const rd_kafka_message_t& message) noexcept;

 private:
  [[nodiscard]] std::int32_t place_as_host(const partition_request& request,
                                           const keyway_record& rest) noexcept;
  [[gnu::cold]] void report_out_of_range(partition_id chosen, partition_count count) const noexcept;

  std::atomic<const rd_kafka_topic_t*> shortcut_handle_ = nullptr;
  decltype(keyway_plugin::partition) by_key_ = nullptr;  // null if a key alone never decides
  void* by_key_instance_ = nullptr;
  producer_context context_;
  std::string name_;
  bool covered_;
  keyway_host host_;
  std::optional<plugin_instance> instance_;
  std::string fault_;
  std::atomic<const rd_kafka_topic_t*> partitioned_handle_ = nullptr;
  std::atomic<const rd_kafka_message_t*> probe_ = nullptr;
  // Keyless records change these, so they share no cache line with what keyed ones read.
  alignas(64) timed_runs host_null_keys_;
  std::atomic<std::int32_t> settling_count_ = 0;
  std::atomic<std::chrono::steady_clock::time_point> settled_at_{};
};

}  // namespace keyway
