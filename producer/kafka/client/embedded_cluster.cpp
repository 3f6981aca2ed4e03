#include "kafka/client/embedded_cluster.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace keyway {

embedded_cluster::embedded_cluster()
    : owner_(RD_KAFKA_PRODUCER, {}), cluster_(rd_kafka_mock_cluster_new(owner_.get(), brokers)) {
  if (!cluster_) {
    throw std::runtime_error("cannot start the embedded cluster on loopback: " +
                             owner_.last_error());
  }
}

client_config embedded_cluster::connect(const client_config& config) const {
  client_config local;
  for (const property& each : config.properties()) {
    if (!each.name.starts_with("sasl.") && !each.name.starts_with("ssl.") &&
        each.name != "security.protocol") {
      local.set(each.name, each.value, each.origin);
    }
  }
  local.set("bootstrap.servers", rd_kafka_mock_cluster_bootstraps(get()));
  // The mock answers an empty fetch only when the whole wait is over.
  local.set_default("fetch.wait.max.ms", "2");
  local.set_default("socket.nagle.disable", "true");
  return local;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the cluster.
void embedded_cluster::create_topic(const std::string& topic, partition_count count) {
  const rd_kafka_resp_err_t error =
      rd_kafka_mock_topic_create(get(), topic.c_str(), count.value(), brokers);
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
    throw std::runtime_error(
        fmt::format("cannot create topic {}: {}", topic, rd_kafka_err2str(error)));
  }
}

}  // namespace keyway
