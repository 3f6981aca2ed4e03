// Holds the plugin's state inside one live producer.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "librdkafka/handle_table.hpp"
#include "librdkafka/shortcut_table.hpp"
#include "librdkafka/topic_state.hpp"

namespace keyway {

// Threads: any, concurrently, after construction.
class producer_state {
 public:
  // Construct it only during on_new. `api` and `config` must outlive it.
  producer_state(const host_api& api, const keyway_plugin& plugin, const producer_config& config,
                 rd_kafka_t* producer, rd_kafka_conf_t* conf);

  [[nodiscard]] const host_placement& placement() const noexcept { return placement_; }

  // Adds the topic to `shortcuts` once its keyed records no longer need this call.
  [[nodiscard]] std::int32_t partition(const partition_request& request,
                                       shortcut_table& shortcuts) noexcept;

 private:
  void add_interceptors(rd_kafka_t* producer);
  void report_faults();
  void on_send(const rd_kafka_message_t& message) noexcept;
  [[gnu::noinline]] void note_sent(const rd_kafka_message_t& message) noexcept;
  void on_acknowledgement(const rd_kafka_message_t& message) noexcept;
  // Both return null if memory ran out.
  [[nodiscard]] topic_state* find(const rd_kafka_topic_t* handle) noexcept;
  [[nodiscard, gnu::noinline]] topic_state* find_by_name(const rd_kafka_topic_t* handle) noexcept;

  host_placement placement_;
  host_log log_;
  producer_context context_;
  bool handles_last_;
  std::atomic<int> probes_ = 0;  // This counts the probes in flight, at most one for each topic.
  std::atomic<const shortcut_table*> shortcuts_ = nullptr;  // It is null until it is offered one.
  // Most producers write to one topic, whose records then need no look-up in on_send().
  std::atomic<const rd_kafka_topic_t*> first_with_shortcut_ = nullptr;
  handle_table<topic_state> by_handle_;
  std::mutex mutex_;
  std::map<std::string, topic_state, std::less<>> topics_;
};

}  // namespace keyway
