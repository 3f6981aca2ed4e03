#include "kafka/client/producer.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "base/interrupt.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

client_config with_defaults(client_config config) {
  config.set_default("enable.idempotence", "true");
  // This is Java's default. librdkafka would wait five minutes.
  config.set_default("delivery.timeout.ms", "120000");
  // Every record must be accounted for.
  config.erase("delivery.report.only.error");
  return config;
}

}  // namespace

producer::producer(client_config config, acknowledgement_handler on_acknowledged)
    : on_acknowledged_(std::move(on_acknowledged)),
      client_(RD_KAFKA_PRODUCER, with_defaults(std::move(config)),
              [this](const rd_kafka_message_t& message) { on_delivery(message); }) {}

producer::~producer() {
  rd_kafka_purge(client_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  rd_kafka_poll(client_.get(), 0);
}

void producer::use_topic(const std::string& topic, partition_count count) {
  topic_ = client_.open_topic(topic);
  client_.wait_for(topic, count);
}

void producer::send(key_view key, std::string_view value, std::uint64_t tag) {
  ++sent_;
  // NOLINTBEGIN(performance-no-int-to-ptr): the pointer only carries the tag to the report.
  while (rd_kafka_produce(topic_.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                          const_cast<char*>(value.data()), value.size(), key.data(), key.size(),
                          reinterpret_cast<void*>(tag)) != 0) {
    // NOLINTEND(performance-no-int-to-ptr)
    const rd_kafka_resp_err_t error = rd_kafka_last_error();
    // A record that an empty queue has no room for will never fit.
    if (error != RD_KAFKA_RESP_ERR__QUEUE_FULL || rd_kafka_outq_len(client_.get()) == 0) {
      note_failure(error);
      break;
    }
    poll(10ms);
  }
  if (sent_ % 256 == 0) poll(0ms);
  if (hopeless_) flush();
}

void producer::poll(std::chrono::milliseconds timeout) {
  throw_if_interrupted();
  rd_kafka_poll(client_.get(), static_cast<int>(timeout.count()));
}

void producer::flush() {
  while (rd_kafka_flush(client_.get(), 100) != RD_KAFKA_RESP_ERR_NO_ERROR) throw_if_interrupted();
  if (failed_ == 0) return;
  throw std::runtime_error(fmt::format("{} of {} records failed delivery{}: {}", failed_, sent_,
                                       hopeless_ ? ", so no more were sent" : "", failure_cause()));
}

void producer::on_delivery(const rd_kafka_message_t& message) noexcept {
  if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    note_failure(message.err);
    return;
  }
  on_acknowledged_({.tag = reinterpret_cast<std::uintptr_t>(message._private),
                    .partition = partition_id(message.partition),
                    .latency = std::chrono::microseconds(rd_kafka_message_latency(&message))});
}

void producer::note_failure(rd_kafka_resp_err_t error) noexcept {
  if (failed_++ == 0) first_error_ = error;
  // After these errors, every further queue of records would wait out the whole timeout again.
  hopeless_ =
      hopeless_ || error == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT || error == RD_KAFKA_RESP_ERR__FATAL;
}

std::string producer::failure_cause() const {
  std::array<char, 512> fatal{};
  if (rd_kafka_fatal_error(client_.get(), fatal.data(), fatal.size()) !=
      RD_KAFKA_RESP_ERR_NO_ERROR) {
    return fatal.data();
  }
  const std::string from_plugin = client_.last_plugin_error();
  if (first_error_ == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION && !from_plugin.empty()) {
    return from_plugin.substr(from_plugin.starts_with("keyway: ") ? 8 : 0);
  }
  std::string cause = rd_kafka_err2str(first_error_);
  if (first_error_ == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
    return cause + "; raise -X message.max.bytes, and the topic's max.message.bytes";
  }
  const std::string logged = client_.last_error();
  return logged.empty() ? cause : fmt::format("{} (last logged: {})", cause, logged);
}

}  // namespace keyway
