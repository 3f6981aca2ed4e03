#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <cstddef>
#include <string>

#include "kafka/client/client.hpp"

namespace keyway {

// librdkafka's mock cluster, which speaks Kafka's protocol on loopback, inside this process.
class embedded_cluster {
 public:
  static constexpr int brokers = 3;
  // Its time grows with the square of the count.
  static constexpr std::int32_t max_partitions = 5000;
  // It drops a partition's oldest records past 5 MiB. This leaves room for one of the largest.
  static constexpr std::size_t safe_unread_bytes = 3U << 20U;

  embedded_cluster();

  // `config` with this cluster's address, and without security settings, which it lacks.
  [[nodiscard]] client_config connect(const client_config& config) const;

  void create_topic(const std::string& topic, partition_count count);

  // For injecting faults.
  [[nodiscard]] rd_kafka_mock_cluster_t* get() const noexcept { return cluster_.get(); }

 private:
  client owner_;
  owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> cluster_;
};

}  // namespace keyway
