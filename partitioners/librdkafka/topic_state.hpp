// Places the records of one topic for one producer.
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
#include "options/key_placers.hpp"
#include "options/plugin_instance.hpp"
#include "strategies/keyless.hpp"

namespace keyway {

// These are the arguments of librdkafka's partitioner callback.
struct partition_request {
  const rd_kafka_topic_t* topic;
  const void* key;
  std::size_t key_size;
  std::int32_t count;
  void* topic_opaque;
  void* message_opaque;
};

// All topics of a producer share these objects, which outlive the topics.
struct producer_context {
  const host_api* api;
  const keyway_plugin* plugin;
  const producer_config* config;
  const host_placement* placement;
  host_log* log;
};

// Threads: any, concurrently.
class topic_state {
 public:
  static constexpr const char* bypass_message =
      "the partitioner is NOT in use, because the program opened the topic with its own topic "
      "config: open it without a topic config, or run the program under `keyway exec`";

  topic_state(const producer_context& context, std::string name);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  // Returns the reason why every record fails, or an empty string if all is well.
  [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

  // To fail a record it returns the partition count, because librdkafka offers no other way.
  [[nodiscard]] std::int32_t partition(const partition_request& request,
                                       std::int64_t record_size) noexcept;

  // Returns true if the key alone decides the partition, and partition() has already seen this
  // handle with no hold in force.
  [[nodiscard]] bool has_shortcut(const rd_kafka_topic_t* handle, const void* key,
                                  std::size_t key_size) const noexcept {
    return key != nullptr && key_size > 0 &&
           shortcut_handle_.load(std::memory_order_relaxed) == handle;
  }
  // It gives the same result as partition(), if has_shortcut() is true.
  [[nodiscard]] key_shortcut shortcut() const noexcept { return shortcut_; }

  // Call this only from within partition().
  [[nodiscard]] bool has_leader(const partition_request& request, std::int32_t partition) noexcept;

  // These detect a host that dropped our callback. A probe is a record that was sent without a
  // partition. If it is delivered although partition() never saw its topic, the callback was
  // dropped. Both return true if the message is a probe.
  [[nodiscard]] bool note_sent(const rd_kafka_message_t& message) noexcept;
  [[nodiscard]] bool note_acknowledged(const rd_kafka_message_t& message) noexcept;

 private:
  static std::int32_t place_by_plugin(const void* self, const std::uint8_t* key, std::size_t size,
                                      std::int32_t count) noexcept;
  [[nodiscard]] std::int32_t place_as_host(const partition_request& request,
                                           const keyway_record& rest) noexcept;
  [[gnu::cold]] void report_out_of_range(partition_id chosen, partition_count count) const noexcept;

  std::atomic<const rd_kafka_topic_t*> shortcut_handle_ = nullptr;
  key_shortcut shortcut_{};  // It is empty if the key alone never decides the partition.
  decltype(keyway_plugin::partition) by_key_ = nullptr;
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
