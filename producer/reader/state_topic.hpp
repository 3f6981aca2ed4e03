#pragma once

#include <map>
#include <string>

#include "kafka/handles.hpp"
#include "reader/growth_log.hpp"

namespace keyway {

// The topic that holds every growth's state. For one thread.
class state_topic {
 public:
  // `consumer` must outlive it, and have enable.partition.eof set and enable.auto.commit unset.
  state_topic(rd_kafka_t* consumer, std::string name)
      : consumer_(consumer), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  // A topic that does not exist holds no growth. Throws reader_error, and then changes nothing.
  void read_to_end();

  // As last read.
  [[nodiscard]] const growth_history& history_of(const std::string& topic) {
    return histories_[topic];
  }

 private:
  [[noreturn]] void refuse_loss() const;
  [[nodiscard]] std::map<std::string, growth_history> read_up_to(std::int64_t end) const;

  rd_kafka_t* consumer_;
  std::string name_;
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
  std::map<std::string, growth_history> histories_;
};

}  // namespace keyway
