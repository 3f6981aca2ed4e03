#pragma once

#include <keyway/reader.hpp>

#include "kafka/reader/handles.hpp"

namespace keyway {

using partition_offsets = std::map<topic_partition, std::int64_t>;

// librdkafka's consumer, with every partition's records in one inbox, apart from the group's
// events. So events can be served while records are left waiting, which stops further fetches.
class consumer {
 public:
  // Called from serve_events() and close(). It must call add() or remove(), and not throw.
  using rebalance_handler = std::function<void(bool assigns, const std::vector<topic_partition>&)>;

  consumer(conf_handle conf, rebalance_handler on_rebalance);
  consumer(const consumer&) = delete;
  consumer& operator=(const consumer&) = delete;
  ~consumer();

  [[nodiscard]] rd_kafka_t* get() const noexcept { return handle_.get(); }

  void subscribe(const std::vector<std::string>& topics);
  void add(const partition_offsets& starts);
  void remove(const std::vector<topic_partition>& partitions);
  // False under the eager protocol.
  [[nodiscard]] bool is_incremental() const noexcept;
  [[nodiscard]] bool has_lost_assignment() const noexcept;

  // Returns an error, if there is one.
  [[nodiscard]] message_handle serve_events();
  // A record, a partition's end or an error; or nothing in time.
  [[nodiscard]] message_handle take(std::chrono::milliseconds timeout);
  [[nodiscard]] bool has_waiting() const noexcept;
  // Call it once the inbox is empty.
  void wake_fetchers();

  // Stopping discards what the inbox has of the partition, and a fetch of it that is under way.
  void set_fetching(const topic_partition& partition, bool fetches);
  // False if the partition's fetcher has not started yet.
  [[nodiscard]] bool seek(const topic_partition& partition, std::int64_t offset);
  // Past the last record or marker taken, or negative.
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

// Of a batch, which no second fetch would mend.
[[nodiscard]] constexpr bool is_damage(rd_kafka_resp_err_t error) noexcept {
  return error == RD_KAFKA_RESP_ERR__BAD_MSG || error == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
         error == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED;
}

[[nodiscard]] consumed_record record_in(const rd_kafka_message_t& message);
[[nodiscard]] reader_error error_in(const rd_kafka_message_t& message);

}  // namespace keyway
