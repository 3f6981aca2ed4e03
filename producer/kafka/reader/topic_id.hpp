// A topic's id, as Kafka's tools print it: 22 characters of URL-safe base64.
#pragma once

#include <string>
#include <string_view>

#include "kafka/reader/handles.hpp"

namespace keyway {

// False also for the id of all zeros, which a broker gives when it has none.
[[nodiscard]] bool is_topic_id(std::string_view text) noexcept;

// Empty if the cluster does not tell within five seconds, and always before librdkafka 2.3.
[[nodiscard]] std::string ask_topic_id(rd_kafka_t* asker, const std::string& topic);

}  // namespace keyway
