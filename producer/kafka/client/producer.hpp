// An idempotent producer sends records here, and accounts for every one of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "kafka/client/client.hpp"

namespace keyway {

struct acknowledgement {
  std::uint64_t tag;
  partition_id partition;
  // The latency runs from send() to the broker's response.
  std::chrono::microseconds latency;
};

// A producer is for one thread.
class producer {
 public:
  // The handler is called from within the other functions, and must not throw.
  using acknowledgement_handler = std::function<void(const acknowledgement&)>;

  producer(client_config config, acknowledgement_handler on_acknowledged);
  producer(const producer&) = delete;
  producer& operator=(const producer&) = delete;
  ~producer();

  // Later records go to this topic. Waits until the producer sees that many partitions.
  void use_topic(const std::string& topic, partition_count count);

  // Waits while the queue is full. Once the cluster seems lost, throws as flush() does.
  void send(key_view key, std::string_view value, std::uint64_t tag);

  void poll(std::chrono::milliseconds timeout);

  // Waits for every report. Throws std::runtime_error, with count and cause, if any record failed.
  void flush();

  [[nodiscard]] bool has_failures() const noexcept { return failed_ > 0; }

 private:
  void on_delivery(const rd_kafka_message_t& message) noexcept;
  void note_failure(rd_kafka_resp_err_t error) noexcept;
  [[nodiscard]] std::string failure_cause() const;

  acknowledgement_handler on_acknowledged_;
  std::uint64_t sent_ = 0;
  std::uint64_t failed_ = 0;
  rd_kafka_resp_err_t first_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  bool hopeless_ = false;
  client client_;
  topic_handle topic_;
};

}  // namespace keyway
