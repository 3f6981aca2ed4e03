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

// The topic that holds every growth's state. For one thread.
//
// A fenced broker goes on answering with what it last knew: no such topic, or an old end.
// docs/gates.md says how read_afresh() gets round that.
class state_topic {
 public:
  // Makes a new consumer with these bootstrap servers, or with the usual ones if they are empty.
  // It has enable.partition.eof set, enable.auto.commit unset, and sparse connections.
  using connector = std::function<std::shared_ptr<rd_kafka_t>(const std::string& servers)>;

  state_topic(connector connect, std::string name)
      : connect_(std::move(connect)), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  // The reads throw reader_error, and never go back to an older state than they have read. A state
  // topic that does not exist holds no growth.

  // Over the last connection, whose broker may be out of date.
  void read_to_end();
  // Over new connections. Returns for each topic a count of partitions that the state is at least
  // as new as. That is below the needed count if none of the brokers that it tried knows so many.
  [[nodiscard]] partition_counts read_afresh(const partition_counts& needed);
  // The same for one topic, but it throws if the count falls short.
  void read_as_new_as(const std::string& topic, std::int32_t count);

  // As last read.
  [[nodiscard]] const growth_history& history_of(const std::string& topic) {
    return histories_[topic];
  }
  // That of the last read, until the next. Throws reader_error if none can be made.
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
  std::string next_servers_;  // all but the broker that was asked last
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
  std::map<std::string, growth_history> histories_;
};

}  // namespace keyway
