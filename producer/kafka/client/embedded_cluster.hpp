// Runs librdkafka's mock cluster, which speaks Kafka's protocol on loopback, inside this process.
#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <string>

#include "kafka/client/client.hpp"

namespace keyway {

class embedded_cluster {
 public:
  static constexpr int brokers = 3;
  // The mock's running time grows with the square of the partition count.
  static constexpr std::int32_t max_partitions = 5000;
  // The mock drops a partition's oldest records past 5 MiB. This limit leaves room for one record
  // of the largest size.
  static constexpr std::int64_t safe_unread_bytes = 3U << 20U;

  embedded_cluster();

  // Returns `config` with this cluster's address. Security settings are dropped, because the mock
  // supports none.
  [[nodiscard]] client_config connect(const client_config& config) const;

  void create_topic(const std::string& topic, partition_count count);

  // Tests inject faults through this handle.
  [[nodiscard]] rd_kafka_mock_cluster_t* get() const noexcept { return cluster_.get(); }

 private:
  client owner_;
  owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> cluster_;
};

}  // namespace keyway
