#include "loader/clients.hpp"

#include <array>

namespace keyway {
namespace {

constexpr std::array known_clients{
    kafka_client{.name = "librdkafka", .hook = client_hook::plugin, .usage = ""},
    kafka_client{.name = "java", .hook = client_hook::jar, .usage = ""},
    kafka_client{.name = "confluent-kafka",
                 .hook = client_hook::plugin,
                 .usage = "keyway_kafka.plugin_path(NAME) gives the wheel's path (docs/python.md)"},
    kafka_client{.name = "node-rdkafka",
                 .hook = client_hook::plugin,
                 .usage = "keep the properties in this order (docs/loading.md)",
                 .setting_usage = "put this in the second argument of new Producer"},
    kafka_client{.name = "confluent-kafka-javascript",
                 .hook = client_hook::plugin,
                 .usage = "keep the properties in this order (docs/node.md)"},
    kafka_client{
        .name = "confluent-kafka-go",
        .hook = client_hook::port,
        .usage = "give these to keyway.New, and that to keywayconfluent.NewPlacer (docs/go.md)",
        .murmur2 = "partitioner=murmur2_random",
        .fnv1a = "partitioner=fnv1a_random"},
    kafka_client{
        .name = "franz-go",
        .hook = client_hook::port,
        .usage = "give these to keyway.New, and that to keywayfranz.Partitioner (docs/go.md)",
        .murmur2 = ""},
    kafka_client{.name = "sarama",
                 .hook = client_hook::port,
                 .usage = "give these to keyway.New, and that to keywaysarama.Partitioner; lower "
                          "Metadata.RefreshFrequency to 5 minutes (docs/go.md)",
                 .murmur2 = "Producer.Partitioner = sarama.NewMurmur2Partitioner // 1.50 or later",
                 .crc32 = "Producer.Partitioner = sarama.NewConsistentCRCHashPartitioner",
                 .fnv1a = ""},
    kafka_client{
        .name = "kafka-go",
        .hook = client_hook::port,
        .usage = "give these to keyway.New, and that to keywaykafkago.Install (docs/go.md)",
        .murmur2 = "Balancer: kafka.Murmur2Balancer{}",
        .fnv1a = "Balancer: &kafka.Hash{}"},
    kafka_client{.name = "kafkajs",
                 .hook = client_hook::port,
                 .usage = "give these to createPartitioner of keyway-kafka; limit retry.retries "
                          "(docs/node.md)",
                 .murmur2 = "createPartitioner: Partitioners.DefaultPartitioner"},
    kafka_client{.name = "kafka-python",
                 .hook = client_hook::port,
                 .usage = "give these to keyway_kafka.kafka_python.KeywayProducer (docs/python.md)",
                 .murmur2 = ""},
    kafka_client{.name = "aiokafka",
                 .hook = client_hook::port,
                 .usage = "give these to keyway_kafka.aiokafka.KeywayProducer (docs/python.md)",
                 .murmur2 = ""}};

}  // namespace

std::span<const kafka_client> kafka_clients() noexcept { return known_clients; }

}  // namespace keyway
