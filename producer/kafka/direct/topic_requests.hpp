// Sends single requests about one topic to one broker. Each function throws fetch_failure if a
// retry may help, and otherwise std::runtime_error.
#pragma once

#include <map>
#include <optional>

#include "kafka/direct/broker_link.hpp"

namespace keyway {

// The view's source is left unknown, since the answer does not name it.
[[nodiscard]] broker_view request_view(broker_link& link, const std::string& topic);

// This maps partitions to leader epochs. A broker at another epoch refuses the request. A negative
// epoch is not checked.
using led_partitions = std::map<std::int32_t, std::int32_t>;
using offsets_by_partition = std::map<std::int32_t, std::int64_t>;

[[nodiscard]] offsets_by_partition request_offsets(broker_link& link, const std::string& topic,
                                                   const led_partitions& partitions,
                                                   std::int64_t time, bool reads_committed);
// Returns none before Kafka 2.3, where only brokers may make this request.
[[nodiscard]] std::optional<offsets_by_partition> request_log_ends(
    broker_link& link, const std::string& topic, const led_partitions& partitions);

}  // namespace keyway
