#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "kafka/reader/gate_decision.hpp"
#include "kafka/reader/state_topic.hpp"

namespace keyway {

// What a gate found out about one topic.
struct gate_verdict {
  std::int32_t open_below = 0;
  std::int32_t rewind_from = gate_decision::no_partition;
  std::vector<std::int64_t> committed = {};  // has every assigned partition that is open
  std::vector<std::int64_t> barrier = {};    // the first that the group has not passed, if any
  std::string reason = {};                   // why the other partitions are shut
  bool is_failure = false;
  bool is_waiting = false;  // for something that may come at any moment
};

// Asks the cluster for what decide_gate() needs. For one thread.
class gate_keeper {
 public:
  // `member` must outlive it, and tells the group's commits. `conf` is a copy of the member's,
  // for the clients that ask the rest.
  gate_keeper(rd_kafka_t* member, conf_handle conf, std::string state_topic_name);

  // For each topic, the number of its first partitions to judge. What cannot be found out is shut.
  [[nodiscard]] std::map<std::string, gate_verdict> judge(const partition_counts& topics);

 private:
  using clock = std::chrono::steady_clock;

  struct topic_memory {
    gate_facts facts;
    std::int64_t ends_asked_for = -1;  // the record offset of a sealed growth
    bool keeps_ends = false;           // as first seen, or a group might never catch up with them
  };

  void read_state(const partition_counts& topics);

  [[nodiscard]] gate_verdict judge_topic(const std::string& topic, std::int32_t assigned);
  [[nodiscard]] std::int32_t partitions_to_ask(const std::string& topic, std::int32_t assigned);
  void ask_ends(const std::string& topic, const growth_state& sealed);
  [[nodiscard]] std::string reason_for(const std::string& topic, const gate_decision& decision);

  rd_kafka_t* member_;
  state_topic state_;
  std::map<std::string, topic_memory> memory_;
  partition_counts known_;   // the state is at least as new as these; none after a failure
  partition_counts sought_;  // by the last fresh read
  std::string failure_;      // of the last read
  clock::time_point connected_at_;
  clock::duration retry_after_{};
  bool is_waiting_ = false;
};

}  // namespace keyway
