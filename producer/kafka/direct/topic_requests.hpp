// Sends single requests about topics to one broker. Each function throws fetch_failure if a
// retry may help, and otherwise std::runtime_error.
#pragma once

#include <map>
#include <optional>

#include "kafka/direct/broker_link.hpp"

namespace keyway {

// A view's source is left unknown, since the answer does not name it. With no list of topics, the
// broker lists those that this user may describe.
[[nodiscard]] cluster_view request_listing(broker_link& link,
                                           const std::optional<std::vector<std::string>>& topics);
[[nodiscard]] broker_view request_view(broker_link& link, const std::string& topic);

// This maps partitions to leader epochs. A broker at another epoch refuses the request. A negative
// epoch is not checked.
using led_partitions = std::map<std::int32_t, std::int32_t>;
using offsets_by_partition = std::map<std::int32_t, std::int64_t>;

struct offset_question {
  led_partitions partitions;
  std::int64_t time = 0;
};
using offset_questions = std::map<std::string, offset_question>;

struct offset_row {
  std::string topic;
  std::int32_t partition = 0;
  rd_kafka_resp_err_t error = {};
  std::int64_t offset = 0;
};

// An error on one partition is returned in its row.
[[nodiscard]] std::vector<offset_row> request_offset_rows(broker_link& link,
                                                          const offset_questions& questions,
                                                          bool reads_committed);

[[nodiscard]] offsets_by_partition request_offsets(broker_link& link, const std::string& topic,
                                                   const led_partitions& partitions,
                                                   std::int64_t time, bool reads_committed);
// Returns none before Kafka 2.3, where only brokers may make this request.
[[nodiscard]] std::optional<offsets_by_partition> request_log_ends(
    broker_link& link, const std::string& topic, const led_partitions& partitions);

}  // namespace keyway
