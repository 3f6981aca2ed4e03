// Gets a topic's id in the form that Kafka's tools print: 22 characters of URL-safe base64.
#pragma once

#include <string>
#include <string_view>

#include "kafka/reader/handles.hpp"

namespace keyway {

// Also returns false for the all-zero id, which a broker gives if it has no id.
[[nodiscard]] bool is_topic_id(std::string_view text) noexcept;

// Returns an empty string if the cluster does not answer within five seconds. librdkafka before 2.3
// cannot ask for an id, so there the result is always empty.
[[nodiscard]] std::string ask_topic_id(rd_kafka_t* asker, const std::string& topic);

}  // namespace keyway
