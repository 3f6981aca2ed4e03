// Buffers fetched records until poll() returns them, within one memory limit for all partitions.
#pragma once

#include <deque>
#include <keyway/reader.hpp>

#include "kafka/reader/consumer.hpp"

namespace keyway {

// A pause only keeps records in the buffer. We stop fetching a partition right after taking one of
// its fetches from the inbox. No other fetch of it can be in flight then, so stopping discards
// nothing.
class prefetch {
 public:
  prefetch(consumer& source, std::size_t limit, bool returns_prefetched)
      : source_(&source), limit_(limit), returns_prefetched_(returns_prefetched) {}

  // add() and start() are separate, so that the program can pause and seek a partition in between.
  void add(const topic_partition& partition, std::int64_t start);
  void start(const std::vector<topic_partition>& partitions);
  void remove(const std::vector<topic_partition>& partitions);
  [[nodiscard]] std::vector<topic_partition> partitions() const;

  // Waits only if there is nothing to deliver.
  [[nodiscard]] std::optional<consumed_record> next(std::chrono::milliseconds timeout);

  void pause(const topic_partition& partition);
  void resume(const topic_partition& partition);
  [[nodiscard]] bool is_paused(const topic_partition& partition) const;
  void seek(const topic_partition& partition, std::int64_t offset);
  [[nodiscard]] std::optional<std::int64_t> position(const topic_partition& partition) const;

  // A gated partition is paused, but the program cannot resume it, and its position is unknown.
  void set_gated(const topic_partition& partition, bool is_gated);
  [[nodiscard]] bool is_gated(const topic_partition& partition) const {
    return lane_of(partition).is_gated;
  }
  [[nodiscard]] bool starts_at_commit(const topic_partition& partition) const {
    return lane_of(partition).starts_at_commit;
  }
  // Returns the offset after the last record that was delivered, or -1.
  [[nodiscard]] std::int64_t delivered_up_to(const topic_partition& partition) const {
    return lane_of(partition).delivered_up_to;
  }

  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

 private:
  // A lane holds the buffer and the state of one assigned partition.
  struct lane {
    topic_partition name;
    std::deque<consumed_record> records;
    std::size_t bytes = 0;
    std::optional<reader_error> failure;  // It is thrown after the records have been delivered.
    // Every record below this offset is delivered or in `records`. It is negative until it is
    // known.
    std::int64_t next_offset = offset_committed;
    std::size_t owed = 0;  // A paused partition still delivers this many records.
    std::int64_t delivered_up_to = -1;
    bool starts_at_commit = false;  // The program has not chosen a start offset.
    bool is_paused_by_program = false;
    bool is_gated = false;
    bool is_started = false;
    bool is_stopped = false;    // librdkafka is not fetching the partition.
    bool is_halted = false;     // A failure has stopped it until the next seek.
    bool must_seek = false;     // librdkafka has not accepted `next_offset` yet.
    bool has_arrivals = false;  // A message has arrived since the last start or seek.
    bool has_grown = false;     // A record has arrived since the inbox was last empty.
    bool is_listed = false;     // The lane is in `turns_`.

    [[nodiscard]] bool is_paused() const noexcept { return is_paused_by_program || is_gated; }
    [[nodiscard]] bool can_deliver() const noexcept {
      return is_paused() ? owed > 0 : !records.empty() || failure.has_value();
    }
  };

  [[nodiscard]] lane& lane_of(const topic_partition& partition);
  [[nodiscard]] const lane& lane_of(const topic_partition& partition) const;

  void refill(std::chrono::milliseconds timeout);
  void accept(const rd_kafka_message_t& message);
  void halt(lane& broken);
  void restart(lane& halted);
  void stop_the_full();
  void make_room();
  void drop_newest(lane& from, std::size_t kept_bytes);
  void retry_seeks();
  void set_pause(lane& changed, bool& cause, bool holds);
  void update(lane& changed);
  void account(lane& owner, std::size_t added, std::size_t removed) noexcept;
  [[nodiscard]] std::optional<consumed_record> deliver();

  consumer* source_;
  std::size_t limit_;
  bool returns_prefetched_;
  std::map<topic_partition, lane> lanes_;
  std::deque<lane*> turns_;
  std::vector<lane*> grown_;
  std::size_t bytes_ = 0;
  std::size_t paused_bytes_ = 0;
  bool has_seeks_to_retry_ = false;
};

}  // namespace keyway
