// Reads and writes the topic in which a copy keeps its progress.
#pragma once

#include "kafka/copy/copy_state.hpp"
#include "kafka/copy/transactions.hpp"
#include "kafka/topic/parallel_read.hpp"

namespace keyway {

[[nodiscard]] std::string default_progress_topic(const std::string& target);

class progress_topic {
 public:
  // The topic must have one partition, and be read with read_committed.
  progress_topic(std::unique_ptr<topic_access> topic, read_options reading)
      : topic_(std::move(topic)), reading_(std::move(reading)) {}

  [[nodiscard]] const topic_access& access() const noexcept { return *topic_; }

  // The reads throw std::runtime_error if the topic has a record of another kind or version.
  [[nodiscard]] std::optional<copy_state> last_state() const;
  // Visits every state of that copy, in no fixed order.
  void for_each_state(std::int64_t began_at,
                      const std::function<void(const copy_state&)>& visit) const;

  // Commits a record that holds no state. Later reads go as far as that record, so a broker that is
  // out of date cannot hide an earlier run's last transaction.
  void announce_run(transaction_writer& writer);
  // Adds the state to the writer's transaction, and commits it.
  void commit(transaction_writer& writer, const copy_state& state);

 private:
  void for_each_text(const std::function<void(std::int64_t, std::string_view)>& visit) const;
  [[nodiscard]] copy_state parsed(std::int64_t offset, std::string_view text) const;
  void commit_record(transaction_writer& writer, std::string_view key, std::string_view value);

  std::unique_ptr<topic_access> topic_;
  read_options reading_;
  std::optional<std::int64_t> end_;
};

}  // namespace keyway
