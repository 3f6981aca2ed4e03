// Owns one librdkafka instance, and gets a topic's metadata through it.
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

// An ACL forbids the request, so a retry would fail too.
struct permission_denied : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct broker_address {
  std::string host;
  int port = 0;

  // Returns the address in the form that bootstrap.servers takes.
  [[nodiscard]] std::string text() const;
  friend auto operator<=>(const broker_address&, const broker_address&) = default;
};

struct topic_description {
  partition_count count;
  // The next four are indexed by partition. A leader is negative if there is none, and a leader
  // epoch is negative if it is unknown.
  std::vector<std::int32_t> leaders = {};
  std::vector<std::int32_t> epochs = {};
  std::vector<std::vector<std::int32_t>> replicas = {};
  std::vector<std::vector<std::int32_t>> in_sync = {};
  std::map<std::int32_t, broker_address> brokers = {};
  // The id is written as Kafka's tools print it. It is unknown through librdkafka, and before Kafka
  // 2.8.
  std::optional<std::string> id = {};
  // These brokers did not answer topic_access, and might have known of newer leaders.
  std::vector<std::int32_t> unheard = {};
};

// This is one broker's metadata, which is stale if that broker is fenced.
struct broker_view {
  // This is the id of the broker that answered, or negative if that is unknown.
  std::int32_t source = -1;
  std::map<std::int32_t, broker_address> brokers;
  std::optional<topic_description> topic;
};

struct listed_topic {
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::optional<topic_description> layout = {};  // This is empty if there is an error.
};

// This is like a broker_view, but of many topics.
struct cluster_view {
  std::int32_t source = -1;
  std::map<std::int32_t, broker_address> brokers;
  std::map<std::string, listed_topic> topics;

  // Throws as topic_exists() does.
  [[nodiscard]] broker_view of(const std::string& topic) const;
};

// A client keeps librdkafka's log for error messages, and prints it only if `debug` is set.
class client {
 public:
  // The handler is called from a poll, and must not throw.
  using delivery_handler = std::function<void(const rd_kafka_message_t&)>;

  // Throws std::invalid_argument if librdkafka refuses the config.
  client(rd_kafka_type_t type, const client_config& config, delivery_handler on_delivery = {});

  [[nodiscard]] rd_kafka_t* get() const noexcept { return handle_.get(); }
  // Returns the value in effect, which may be a default. It may also be a secret.
  [[nodiscard]] std::string setting(const char* name) const;
  // Returns the callback that a plugin has installed. Throws std::runtime_error if there is none.
  [[nodiscard]] partitioner_function installed_partitioner() const;
  [[nodiscard]] topic_handle open_topic(const std::string& name) const;

  // Returns one broker's metadata, and never creates the topic. Throws std::runtime_error if no
  // broker answers within about ten seconds.
  [[nodiscard]] broker_view view(const std::string& topic) const;
  // Returns the topic in view(), or none if the topic does not exist.
  [[nodiscard]] std::optional<topic_description> describe(const std::string& topic) const {
    return view(topic).topic;
  }
  // Makes one request, and returns none if no broker answers in time.
  [[nodiscard]] std::optional<broker_view> try_view(const std::string& topic,
                                                    std::chrono::milliseconds wait) const;

  // These are like view(). With no topic, they cover the topics that this user may describe.
  [[nodiscard]] cluster_view listing(const std::optional<std::string>& topic = {}) const;
  [[nodiscard]] std::vector<std::string> all_topics() const;

  // Waits until this client sees `count` partitions, all with leaders that serve them.
  void wait_for(const std::string& topic, partition_count count) const;

  // These return the last error that librdkafka or a keyway plugin logged, which may be empty.
  [[nodiscard]] std::string last_error() const;
  [[nodiscard]] std::string last_plugin_error() const;

 private:
  [[nodiscard]] std::optional<cluster_view> try_listing(const std::optional<std::string>& topic,
                                                        std::chrono::milliseconds wait) const;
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

// Interprets a topic's error code in metadata. Any code that leaves the question open goes to
// refuse_topic().
[[nodiscard]] bool topic_exists(const std::string& topic, rd_kafka_resp_err_t error);
// Throws std::runtime_error.
[[noreturn]] void refuse_topic(const std::string& topic, rd_kafka_resp_err_t error);

// Checks each property without connecting, and throws as a client's constructor would.
conf_handle checked_conf(const client_config& config);

// The reader logs only if `debug` is set, and never creates a topic. `config` must outlive it.
[[nodiscard]] reader open_reader(const client_config& config,
                                 void (*adjust)(rd_kafka_conf_t*) = nullptr);

}  // namespace keyway
