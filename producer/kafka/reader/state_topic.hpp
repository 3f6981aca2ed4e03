// Reads the state topic, in which `keyway grow` records every growth.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "kafka/reader/growth_log.hpp"
#include "kafka/reader/handles.hpp"

namespace keyway {

using partition_counts = std::map<std::string, std::int32_t>;

// Returns true if `counts` has at least the needed number of partitions for every needed topic.
[[nodiscard]] bool covers(const partition_counts& counts, const partition_counts& needed);

// Only one thread may use a state_topic.
//
// A fenced broker keeps answering with what it last knew. It may say that the state topic does not
// exist, or give an old end offset. docs/gates.md explains how read_afresh() avoids such answers.
class state_topic {
 public:
  // Creates a consumer with these bootstrap servers, or with the configured servers if `servers` is
  // empty. The consumer must have enable.partition.eof and sparse connections on, and
  // enable.auto.commit off.
  using connector = std::function<std::shared_ptr<rd_kafka_t>(const std::string& servers)>;

  state_topic(connector connect, std::string name)
      : connect_(std::move(connect)), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  // The reads throw reader_error, and never return to an older state than they have already read.
  // If the state topic does not exist, there are no growths.

  // Reads over the current connection, whose broker may be out of date.
  void read_to_end();
  // Reads over new connections. Returns a partition count for each topic: the state includes every
  // growth up to that count. The count is below the needed count if no broker that was asked lists
  // that many partitions.
  [[nodiscard]] partition_counts read_afresh(const partition_counts& needed);
  // Calls read_afresh() for one topic, and throws if the count falls short.
  void read_as_new_as(const std::string& topic, std::int32_t count);

  // Returns the topic's history as of the last read.
  [[nodiscard]] const growth_history& history_of(const std::string& topic) {
    return histories_[topic];
  }
  // Returns the connection of the last read, which is valid until the next read. Throws
  // reader_error if it cannot connect.
  [[nodiscard]] rd_kafka_t* connection();

 private:
  struct broker_view;

  void connect_to(const std::string& servers);
  [[nodiscard]] broker_view ask_one_broker(const partition_counts& topics) const;
  void read_from_leader_in(const broker_view& view);
  void catch_up(bool exists);
  [[nodiscard]] std::int64_t offset_at(std::int64_t time) const;
  [[nodiscard]] std::map<std::string, growth_history> read_up_to(std::int64_t end) const;

  connector connect_;
  std::string name_;
  std::shared_ptr<rd_kafka_t> client_;
  std::string next_servers_;  // These are all brokers except the last that was asked.
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
  std::map<std::string, growth_history> histories_;
};

}  // namespace keyway
