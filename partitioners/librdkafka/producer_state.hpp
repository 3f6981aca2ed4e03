#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "librdkafka/topic_state.hpp"

namespace keyway {

// The plugin inside one live producer. Threads: any, concurrently, once constructed.
class producer_state {
 public:
  // Only during on_new. `api` and `config` must outlive it.
  producer_state(const host_api& api, const keyway_plugin& plugin, const producer_config& config,
                 rd_kafka_t* producer, rd_kafka_conf_t* conf);

  [[nodiscard]] const host_placement& placement() const noexcept { return placement_; }

  [[nodiscard]] std::int32_t partition(const partition_request& request) noexcept;

 private:
  void add_interceptors(rd_kafka_t* producer);
  void report_faults();
  void on_send(const rd_kafka_message_t& message) noexcept;
  // Null if memory ran out.
  [[nodiscard]] topic_state* find(const rd_kafka_topic_t* handle) noexcept;

  host_placement placement_;
  host_log log_;
  producer_context context_;
  std::mutex mutex_;
  std::map<std::string, topic_state, std::less<>> topics_;
  std::array<std::atomic<topic_state*>, 1024> by_handle_{};
};

}  // namespace keyway
