// Lists the Kafka clients for which keyway can print a producer's config.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace keyway {

// A port is keyway's package for the client's language, which has only the core profile.
enum class client_hook : std::uint8_t { plugin, jar, port };

struct kafka_client {
  std::string_view name;
  client_hook hook;
  std::string_view usage;  // This says where the properties go, if that is not obvious.
  std::string_view setting_usage = {};  // This is the same for librdkafka's own `partitioner`.
  // These are a port's client's own settings for a plain hash. The setting is empty if the hash is
  // the client's default, and null if the client lacks the hash.
  const char* murmur2 = nullptr;
  const char* crc32 = nullptr;
  const char* fnv1a = nullptr;
};

inline constexpr std::array kafka_clients{
    kafka_client{.name = "librdkafka", .hook = client_hook::plugin, .usage = ""},
    kafka_client{.name = "java", .hook = client_hook::jar, .usage = ""},
    kafka_client{.name = "confluent-kafka",
                 .hook = client_hook::plugin,
                 .usage = "keyway_kafka.plugin_path(NAME) gives the wheel's path (docs/python.md)"},
    kafka_client{.name = "node-rdkafka",
                 .hook = client_hook::plugin,
                 .usage = "keep the properties in this order (docs/loading.md)",
                 .setting_usage = "put this in the second argument of new Producer"},
    kafka_client{.name = "confluent-kafka-go",
                 .hook = client_hook::port,
                 .usage = "@CKG@",
                 .murmur2 = "partitioner=murmur2_random",
                 .fnv1a = "partitioner=fnv1a_random"},
    kafka_client{.name = "franz-go", .hook = client_hook::port, .usage = "@FRANZ@", .murmur2 = ""},
    kafka_client{.name = "sarama",
                 .hook = client_hook::port,
                 .usage = "@SARAMA@",
                 .murmur2 = "Producer.Partitioner = sarama.NewMurmur2Partitioner",
                 .crc32 = "Producer.Partitioner = sarama.NewConsistentCRCHashPartitioner",
                 .fnv1a = ""},
    kafka_client{.name = "kafka-go",
                 .hook = client_hook::port,
                 .usage = "@KAFKAGO@",
                 .murmur2 = "Balancer: kafka.Murmur2Balancer{}",
                 .fnv1a = "Balancer: &kafka.Hash{}"},
    kafka_client{.name = "kafkajs",
                 .hook = client_hook::port,
                 .usage = "give these to createPartitioner of keyway-kafka (docs/node.md)",
                 .murmur2 = "createPartitioner: Partitioners.DefaultPartitioner"},
    kafka_client{.name = "kafka-python", .hook = client_hook::port, .usage = "@KP@", .murmur2 = ""},
    kafka_client{.name = "aiokafka", .hook = client_hook::port, .usage = "@AIO@", .murmur2 = ""}};

using client_list = std::vector<const kafka_client*>;

}  // namespace keyway
