// Lists each Kafka client's default placement, as options of the `hash` partitioner.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace keyway {

struct client_preset {
  std::string_view name;
  std::string_view function;
  std::string_view null_keys;
  std::string_view empty_keys = "hashed";
  std::int64_t sticky_bytes = 16384;
};

inline constexpr std::array client_presets{
    client_preset{.name = "java", .function = "murmur2", .null_keys = "sticky"},
    client_preset{
        .name = "librdkafka", .function = "crc32", .null_keys = "timed", .empty_keys = "as-null"},
    client_preset{.name = "sarama", .function = "fnv1a", .null_keys = "random"},
    client_preset{
        .name = "franz-go", .function = "murmur2", .null_keys = "sticky", .sticky_bytes = 65536},
    client_preset{.name = "kafka-go-hash", .function = "fnv1a", .null_keys = "round-robin"},
    client_preset{.name = "kafkajs", .function = "murmur2", .null_keys = "round-robin"},
    client_preset{
        .name = "kafkajs-legacy", .function = "kafkajs-legacy", .null_keys = "round-robin"},
    client_preset{.name = "kafka-python", .function = "murmur2", .null_keys = "random"}};

inline constexpr const char* client_names =
    "java|librdkafka|sarama|franz-go|kafka-go-hash|kafkajs|kafkajs-legacy|kafka-python";

}  // namespace keyway
