#include "commands/rehearse/topic_reader.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <thread>
#include <utility>

#include "base/interrupt.hpp"
#include "kafka/client/offsets.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

client_config for_reading(const client_config& given) {
  client_config config = given.for_connection_only();
  config.set("enable.auto.commit", "false");
  config.set("enable.auto.offset.store", "false");
  config.set("enable.partition.eof", "false");
  config.set("auto.offset.reset", "earliest");
  config.set_default("fetch.wait.max.ms", "20");
  config.set_default("fetch.error.backoff.ms", "50");
  // librdkafka rests for a second once this many are queued. The limit in bytes still holds.
  config.set_default("queued.min.messages", "1000000");
  return config;
}

}  // namespace

topic_reader::topic_reader(const client_config& config, std::string topic, partition_count count,
                           record_handler on_record)
    : name_(std::move(topic)),
      on_record_(std::move(on_record)),
      client_(RD_KAFKA_CONSUMER, for_reading(config)),
      topic_(client_.open_topic(name_)),
      queue_(rd_kafka_queue_new(client_.get())),
      positions_(count.unsigned_value()) {
  client_.wait_for(name_, count);
  for (std::int32_t partition = 0; partition < count.value(); ++partition) {
    rd_kafka_consume_start_queue(topic_.get(), partition, 0, queue_.get());
  }
}

topic_reader::~topic_reader() {
  for (std::size_t partition = 0; partition < positions_.size(); ++partition) {
    rd_kafka_consume_stop(topic_.get(), static_cast<std::int32_t>(partition));
  }
}

void topic_reader::poll(std::chrono::milliseconds timeout) {
  constexpr int most_at_once = 10'000;
  throw_if_interrupted();
  for (int taken = 0; taken < most_at_once; ++taken) {
    const message_handle message(
        rd_kafka_consume_queue(queue_.get(), taken == 0 ? static_cast<int>(timeout.count()) : 0));
    if (!message || message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      // librdkafka retries after an error, so only a long silence is fatal.
      if (message) last_error_ = rd_kafka_message_errstr(message.get());
      if (taken == 0) note_silence(timeout);
      return;
    }
    silence_ = {};
    positions_.at(static_cast<std::size_t>(message->partition)) = message->offset + 1;
    on_record_({.partition = partition_id(message->partition),
                .key = key_view(static_cast<const std::uint8_t*>(message->key), message->key_len),
                .value = {static_cast<const char*>(message->payload), message->len}});
  }
}

void topic_reader::note_silence(std::chrono::milliseconds waited) {
  silence_ += waited;
  if (silence_ < 2min) return;
  throw std::runtime_error(
      fmt::format("cannot read topic {} back, as nothing came for two minutes. {}", name_,
                  last_error_.empty() ? client_.last_error() : last_error_));
}

std::vector<std::int64_t> topic_reader::end_offsets() {
  while (true) {
    const auto count = static_cast<std::int32_t>(positions_.size());
    const auto [ends, error] = try_offsets_at(
        client_.get(), name_, all_partitions(partition_count(count)), RD_KAFKA_OFFSET_END);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return ends;
    throw_if_interrupted();
    last_error_ = rd_kafka_err2str(error);
    std::this_thread::sleep_for(250ms);
    note_silence(error == RD_KAFKA_RESP_ERR__TIMED_OUT ? 5250ms : 250ms);
  }
}

void topic_reader::read_to_end() {
  const std::vector<std::int64_t> ends = end_offsets();
  for (std::size_t partition = 0; partition < ends.size(); ++partition) {
    while (positions_[partition] < ends[partition]) poll(100ms);
  }
}

}  // namespace keyway
