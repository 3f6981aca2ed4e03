// Wraps librdkafka's C handles in smart pointers.
#pragma once

#include <librdkafka/rdkafka.h>

#include "base/owned.hpp"

namespace keyway {

using conf_handle = owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using error_handle = owned<rd_kafka_error_t, rd_kafka_error_destroy>;
using event_handle = owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using message_handle = owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using partition_list =
    owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;
using queue_handle = owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using topic_handle = owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;

}  // namespace keyway
