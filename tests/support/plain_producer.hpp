#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "kafka/client/embedded_cluster.hpp"
#include "loader/search.hpp"

namespace keyway::test {

using properties = std::vector<std::pair<std::string, std::string>>;

inline void set_all(rd_kafka_conf_t* conf, const properties& given) {
  std::array<char, 512> cause{};
  for (const auto& [name, value] : given) {
    if (rd_kafka_conf_set(conf, name.c_str(), value.c_str(), cause.data(), cause.size()) !=
        RD_KAFKA_CONF_OK) {
      throw std::invalid_argument(cause.data());
    }
  }
}

// No plugin is loaded if `plugin` is empty.
inline conf_handle conf_with(const std::string& plugin, const properties& given = {}) {
  conf_handle conf(rd_kafka_conf_new());
  if (!plugin.empty()) set_all(conf.get(), {{"plugin.library.paths", find_library(plugin)}});
  set_all(conf.get(), given);
  return conf;
}

// A program that knows librdkafka's C API, and nothing of keyway.
class plain_producer {
 public:
  static constexpr int failed = -1;
  using key = std::optional<std::string>;

  plain_producer(const embedded_cluster& cluster, conf_handle conf) {
    set_all(conf.get(), {{"bootstrap.servers", rd_kafka_mock_cluster_bootstraps(cluster.get())},
                         {"socket.nagle.disable", "true"}});
    rd_kafka_conf_set_opaque(conf.get(), this);
    rd_kafka_conf_set_log_cb(conf.get(),
                             [](const rd_kafka_t* kafka, int, const char*, const char* line) {
                               auto& self = *static_cast<plain_producer*>(rd_kafka_opaque(kafka));
                               const std::lock_guard lock(self.mutex_);
                               self.log_.append(line).append("\n");
                             });
    rd_kafka_conf_set_dr_msg_cb(conf.get(),
                                [](rd_kafka_t*, const rd_kafka_message_t* message, void*) {
                                  if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR)
                                    *static_cast<int*>(message->_private) = message->partition;
                                });
    handle_.reset(rd_kafka_new(RD_KAFKA_PRODUCER, conf.release(), nullptr, 0));
  }

  [[nodiscard]] rd_kafka_t* get() const { return handle_.get(); }

  // Without this, the first records wait for metadata, and are placed by librdkafka's thread.
  [[nodiscard]] topic_handle open(const char* topic, rd_kafka_topic_conf_t* own = nullptr) const {
    topic_handle handle(rd_kafka_topic_new(get(), topic, own));
    const rd_kafka_metadata_t* metadata = nullptr;
    if (rd_kafka_metadata(get(), 0, handle.get(), &metadata, 30'000) !=
        RD_KAFKA_RESP_ERR_NO_ERROR) {
      throw std::runtime_error("no metadata");
    }
    rd_kafka_metadata_destroy(metadata);
    return handle;
  }

  // Returns the partition to which each record was delivered.
  std::vector<int> send(const char* topic, const std::vector<key>& keys,
                        std::size_t value_size = 1) const {
    const topic_handle handle(rd_kafka_topic_new(get(), topic, nullptr));
    std::string value(value_size, 'v');
    std::vector<int> partitions(keys.size(), failed);
    for (std::size_t at = 0; at < keys.size(); ++at) {
      const key& each = keys[at];
      rd_kafka_produce(handle.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value.data(),
                       value.size(), each ? each->data() : nullptr, each ? each->size() : 0,
                       &partitions[at]);
    }
    if (rd_kafka_flush(get(), 60'000) != RD_KAFKA_RESP_ERR_NO_ERROR)
      throw std::runtime_error("no flush");
    return partitions;
  }

  [[nodiscard]] std::string log() const {
    const std::lock_guard lock(mutex_);
    return log_;
  }

 private:
  mutable std::mutex mutex_;
  std::string log_;
  owned<rd_kafka_t, rd_kafka_destroy> handle_;
};

}  // namespace keyway::test
