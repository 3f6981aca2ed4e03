#pragma once

#include <chrono>
#include <functional>
#include <keyway/partitioner.hpp>
#include <keyway/reader.hpp>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kafka/client/client_config.hpp"
#include "kafka/reader/handles.hpp"

namespace keyway {

// librdkafka refuses the metadata of a larger topic.
inline constexpr std::int32_t max_client_partitions = 100'000;

using partitioner_function = decltype(&rd_kafka_msg_partitioner_random);

struct broker_address {
  std::string host;
  int port = 0;

  // As bootstrap.servers takes it.
  [[nodiscard]] std::string text() const;
  friend auto operator<=>(const broker_address&, const broker_address&) = default;
};

struct topic_description {
  partition_count count;
  // The next four are by partition.
  std::vector<std::int32_t> leaders = {};  // negative where there is none
  std::vector<std::int32_t> epochs = {};   // of the leaders; negative where they are not known
  std::vector<std::vector<std::int32_t>> replicas = {};
  std::vector<std::vector<std::int32_t>> in_sync = {};
  std::map<std::int32_t, broker_address> brokers = {};
  // As Kafka's tools print it. None through librdkafka, and before Kafka 2.8.
  std::optional<std::string> id = {};
  // Brokers that topic_access asked in vain, and that might have known of newer leaders.
  std::vector<std::int32_t> unheard = {};
};

// What one broker says, which is out of date if it is fenced.
struct broker_view {
  std::int32_t source = -1;  // that broker; negative if it is not known
  std::map<std::int32_t, broker_address> brokers;
  std::optional<topic_description> topic;
};

// One librdkafka instance. Its log is kept for error messages, and printed only under `debug`.
class client {
 public:
  // Called from poll(), and must not throw.
  using delivery_handler = std::function<void(const rd_kafka_message_t&)>;

  // Throws std::invalid_argument if librdkafka refuses the config.
  client(rd_kafka_type_t type, const client_config& config, delivery_handler on_delivery = {});

  [[nodiscard]] rd_kafka_t* get() const noexcept { return handle_.get(); }
  // As librdkafka has it, defaults included. It may be a secret.
  [[nodiscard]] std::string setting(const char* name) const;
  // The callback that a plugin has installed. Throws std::runtime_error if there is none.
  [[nodiscard]] partitioner_function installed_partitioner() const;
  [[nodiscard]] topic_handle open_topic(const std::string& name) const;

  // None if there is no such topic, which this never creates. Throws std::runtime_error if no
  // broker answers within `patience` and two seconds more.
  [[nodiscard]] std::optional<topic_description> describe(
      const std::string& topic, std::chrono::seconds patience = std::chrono::seconds(10)) const;

  // The same, with the brokers.
  [[nodiscard]] broker_view view(const std::string& topic,
                                 std::chrono::seconds patience = std::chrono::seconds(10)) const;
  // One try, which gives none if no broker answers in time.
  [[nodiscard]] std::optional<broker_view> try_view(const std::string& topic,
                                                    std::chrono::milliseconds wait) const;

  // As describe(), but it throws std::invalid_argument if there is no such topic.
  [[nodiscard]] topic_description require_topic(const std::string& topic) const;
  // Those that it may describe. Throws std::runtime_error.
  [[nodiscard]] std::vector<std::string> all_topics() const;

  // Until this client itself sees `count` partitions, all with leaders that serve them.
  void wait_for(const std::string& topic, partition_count count) const;

  // What librdkafka or a keyway plugin last logged as an error, or nothing.
  [[nodiscard]] std::string last_error() const;
  [[nodiscard]] std::string last_plugin_error() const;

 private:
  void log(int level, std::string_view facility, const char* message) noexcept;

  std::string brokers_;
  std::shared_ptr<login_helper> helper_;
  bool prints_log_;
  delivery_handler on_delivery_;
  mutable std::mutex mutex_;
  std::string last_error_;
  std::string last_plugin_error_;
  owned<rd_kafka_t, rd_kafka_destroy> handle_;
};

// By a topic's error in a broker's metadata. Throws as refuse_topic() if that does not tell.
[[nodiscard]] bool topic_exists(const std::string& topic, rd_kafka_resp_err_t error);
// Throws std::runtime_error.
[[noreturn]] void refuse_topic(const std::string& topic, rd_kafka_resp_err_t error);
// Throws std::invalid_argument.
[[noreturn]] void refuse_missing_topic(const std::string& topic);

// Throws as a client's constructor would for one bad property, without connecting.
conf_handle checked_conf(const client_config& config);

// It logs only under `debug`, and creates no topic. `config` must outlive it.
[[nodiscard]] reader open_reader(const client_config& config,
                                 void (*adjust)(rd_kafka_conf_t*) = nullptr);

}  // namespace keyway
