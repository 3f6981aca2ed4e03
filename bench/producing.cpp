// The least that a producer does, for counting its instructions.
// usage: producing_bench TOPIC RECORDS KEY_SIZE [PROPERTY VALUE]...
#include <librdkafka/rdkafka.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  std::array<char, 512> cause{};
  const auto fail = [&] { return std::fputs(cause.data(), stderr) < 0 ? 2 : 1; };
  rd_kafka_conf_t* conf = rd_kafka_conf_new();
  for (int at = 4; at + 1 < argc; at += 2) {
    if (rd_kafka_conf_set(conf, argv[at], argv[at + 1], cause.data(), cause.size()) != 0)
      return fail();
  }
  static std::uint64_t delivered = 0;
  rd_kafka_conf_set_dr_msg_cb(conf, [](rd_kafka_t*, const rd_kafka_message_t* message, void*) {
    delivered += message->err == RD_KAFKA_RESP_ERR_NO_ERROR ? 1 : 0;
  });
  rd_kafka_t* producer = rd_kafka_new(RD_KAFKA_PRODUCER, conf, cause.data(), cause.size());
  if (producer == nullptr) return fail();
  rd_kafka_topic_t* topic = rd_kafka_topic_new(producer, argv[1], nullptr);
  const std::uint64_t records = std::stoull(argv[2]);
  std::string key(std::stoul(argv[3]), 'k');
  std::string value(100, 'v');
  for (std::uint32_t sent = 0; sent < records; ++sent) {
    std::memcpy(key.data(), &sent, sizeof sent);
    rd_kafka_produce(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                     key.data(), key.size(), nullptr);
    // Flushing gives every run the same batches, and the first record fetches the metadata.
    if (sent % 10'000 == 0) rd_kafka_flush(producer, -1);
  }
  rd_kafka_flush(producer, -1);
  rd_kafka_topic_destroy(topic);
  rd_kafka_destroy(producer);
  return delivered == records ? 0 : 1;
}
