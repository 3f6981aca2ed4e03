// Reads two partitions to their ends, with one paused and the other not, changing over every so
// many records. Prints the bytes of all fetch responses, and those of the records' values. Usage:
// BROKERS TOPIC RECORDS_IN_EACH TURN librdkafka|keep|return
#include <array>
#include <atomic>
#include <iostream>
#include <keyway/reader.hpp>

#include "kafka/reader/handles.hpp"

namespace {

using namespace keyway;

constinit std::atomic<std::size_t> fetched = 0;

void count_fetches(rd_kafka_conf_t* conf) {
  const auto on_new = [](rd_kafka_t* kafka, const rd_kafka_conf_t*, void*, char*, std::size_t) {
    const auto on_response = [](rd_kafka_t*, int, const char*, std::int32_t, std::int16_t api,
                                std::int16_t, std::int32_t, std::size_t size, std::int64_t,
                                rd_kafka_resp_err_t, void*) {
      constexpr std::int16_t fetch = 1;
      if (api == fetch) fetched += size;
      return RD_KAFKA_RESP_ERR_NO_ERROR;
    };
    return rd_kafka_interceptor_add_on_response_received(kafka, "count", on_response, nullptr);
  };
  rd_kafka_conf_interceptor_add_on_new(conf, "count", on_new, nullptr);
}

struct taken {
  std::int32_t partition;
  std::int64_t offset;
  std::size_t size;
};

class plain_consumer {
 public:
  plain_consumer(const std::string& brokers, std::string topic) : topic_(std::move(topic)) {
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set(conf, "bootstrap.servers", brokers.c_str(), nullptr, 0);
    rd_kafka_conf_set(conf, "group.id", "unused", nullptr, 0);
    rd_kafka_conf_set(conf, "enable.auto.commit", "false", nullptr, 0);
    rd_kafka_conf_set(conf, "fetch.wait.max.ms", "100", nullptr, 0);
    count_fetches(conf);
    handle_.reset(rd_kafka_new(RD_KAFKA_CONSUMER, conf, nullptr, 0));
    rd_kafka_assign(handle_.get(), list_of({0, 1}).get());
  }

  void set_paused(std::int32_t partition, bool is_paused) {
    (is_paused ? rd_kafka_pause_partitions : rd_kafka_resume_partitions)(
        handle_.get(), list_of({partition}).get());
  }

  std::optional<taken> poll() {
    const message_handle message(rd_kafka_consumer_poll(handle_.get(), 100));
    if (!message || message->err != RD_KAFKA_RESP_ERR_NO_ERROR) return std::nullopt;
    return taken{message->partition, message->offset, message->len};
  }

 private:
  [[nodiscard]] partition_list list_of(std::initializer_list<std::int32_t> partitions) const {
    partition_list list(rd_kafka_topic_partition_list_new(2));
    for (const std::int32_t each : partitions)
      rd_kafka_topic_partition_list_add(list.get(), topic_.c_str(), each)->offset = 0;
    return list;
  }

  std::string topic_;
  owned<rd_kafka_t, rd_kafka_destroy> handle_;
};

class keyway_consumer {
 public:
  keyway_consumer(const std::string& brokers, std::string topic, bool returns_prefetched)
      : topic_(std::move(topic)),
        reader_({{"bootstrap.servers", brokers},
                 {"return.prefetched.data.for.paused", returns_prefetched ? "true" : "false"}},
                count_fetches) {
    reader_.assign({{{topic_, 0}, 0}, {{topic_, 1}, 0}});
  }

  void set_paused(std::int32_t partition, bool is_paused) {
    is_paused ? reader_.pause({topic_, partition}) : reader_.resume({topic_, partition});
  }

  std::optional<taken> poll() {
    const auto record = reader_.poll(std::chrono::milliseconds(100));
    if (!record) return std::nullopt;
    return taken{record->source.partition, record->offset,
                 record->value ? record->value->size() : 0};
  }

 private:
  std::string topic_;
  reader reader_;
};

template <class Consumer>
std::size_t alternate(Consumer consumer, std::int64_t each, std::int64_t turn) {
  std::array<std::int64_t, 2> next{};
  std::size_t payload = 0;
  for (std::int32_t open = 0; next[0] < each || next[1] < each; open = 1 - open) {
    consumer.set_paused(1 - open, true);
    consumer.set_paused(open, false);
    const auto lane = static_cast<std::size_t>(open);
    const std::int64_t goal = std::min(next.at(lane) + turn, each);
    while (next.at(lane) < goal) {
      const std::optional<taken> record = consumer.poll();
      if (!record) continue;
      if (record->offset != next.at(static_cast<std::size_t>(record->partition))++)
        throw std::runtime_error("a record was lost, repeated or reordered");
      payload += record->size;
    }
  }
  return payload;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::int64_t each = std::stol(words.at(2));
  const std::int64_t turn = std::stol(words.at(3));
  const std::size_t payload =
      words.at(4) == "librdkafka"
          ? alternate(plain_consumer(words[0], words[1]), each, turn)
          : alternate(keyway_consumer(words[0], words[1], words[4] == "return"), each, turn);
  std::cout << fetched << ' ' << payload << '\n';
}
