// Wraps librdkafka's consumer for the reader.
#pragma once

#include <keyway/reader.hpp>

#include "kafka/reader/handles.hpp"

namespace keyway {

using partition_offsets = std::map<topic_partition, std::int64_t>;

// The records of all partitions go to one queue, the inbox, and the group's events go to another.
// So the reader can serve events while it leaves records in the inbox. librdkafka starts no new
// fetch while records wait there.
class consumer {
 public:
  // serve_events() and close() call the handler. It must call add() or remove(), and must not
  // throw.
  using rebalance_handler = std::function<void(bool assigns, const std::vector<topic_partition>&)>;

  consumer(conf_handle conf, rebalance_handler on_rebalance);
  consumer(const consumer&) = delete;
  consumer& operator=(const consumer&) = delete;
  ~consumer();

  [[nodiscard]] rd_kafka_t* get() const noexcept { return handle_.get(); }

  void subscribe(const std::vector<std::string>& topics);
  void add(const partition_offsets& starts);
  void remove(const std::vector<topic_partition>& partitions);
  // Returns false under the eager rebalance protocol.
  [[nodiscard]] bool is_incremental() const noexcept;
  [[nodiscard]] bool has_lost_assignment() const noexcept;

  // Serves rebalances and callbacks. Returns a message only if there is an error.
  [[nodiscard]] message_handle serve_events();
  // Returns a record, an end-of-partition event or an error. Returns null on timeout.
  [[nodiscard]] message_handle take(std::chrono::milliseconds timeout);
  [[nodiscard]] bool has_waiting() const noexcept;
  // Call this when the inbox has been emptied.
  void wake_fetchers();

  // Stopping discards the partition's records in the inbox, and any fetch of it that is in flight.
  void set_fetching(const topic_partition& partition, bool fetches);
  // Returns false if the partition's fetcher has not started yet.
  [[nodiscard]] bool seek(const topic_partition& partition, std::int64_t offset);
  // Returns the offset after the last record or transaction marker taken. It is negative if
  // unknown.
  [[nodiscard]] std::int64_t taken_up_to(const topic_partition& partition) const;

  void commit(const partition_offsets& offsets, bool waits);
  void close() noexcept;

 private:
  void let_go(queue_handle& queue) noexcept;

  rebalance_handler on_rebalance_;
  bool is_subscribed_ = false;
  bool is_closed_ = false;
  owned<rd_kafka_t, rd_kafka_destroy> handle_;
  queue_handle inbox_;
  std::map<topic_partition, queue_handle> partition_queues_;
};

// Returns true if the error means that a batch is unreadable, so that fetching it again cannot
// help.
[[nodiscard]] constexpr bool is_damage(rd_kafka_resp_err_t error) noexcept {
  return error == RD_KAFKA_RESP_ERR__BAD_MSG || error == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
         error == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED;
}

[[nodiscard]] consumed_record record_in(const rd_kafka_message_t& message);
[[nodiscard]] reader_error error_in(const rd_kafka_message_t& message);

}  // namespace keyway
