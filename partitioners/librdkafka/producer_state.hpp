#pragma once

#include <map>
#include <mutex>
#include <string>

#include "librdkafka/handle_table.hpp"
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

  // Null unless the topic is known at one look, which calls nothing.
  [[nodiscard]] const topic_state* find_quickly(const rd_kafka_topic_t* handle) const noexcept {
    return handles_last_ ? by_handle_.find_at_home(handle) : nullptr;
  }

 private:
  void add_interceptors(rd_kafka_t* producer);
  void report_faults();
  void on_send(const rd_kafka_message_t& message) noexcept;
  void on_acknowledgement(const rd_kafka_message_t& message) noexcept;
  // Null if memory ran out.
  [[nodiscard]] topic_state* find(const rd_kafka_topic_t* handle) noexcept;
  [[nodiscard, gnu::noinline]] topic_state* find_by_name(const rd_kafka_topic_t* handle) noexcept;

  host_placement placement_;
  host_log log_;
  producer_context context_;
  bool handles_last_;
  std::atomic<int> probes_ = 0;  // under way, at most one for each topic
  handle_table<topic_state> by_handle_;
  std::mutex mutex_;
  std::map<std::string, topic_state, std::less<>> topics_;
};

}  // namespace keyway
