// Queries the cluster for the facts that decide_gate() needs.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "kafka/reader/gate_decision.hpp"
#include "kafka/reader/state_topic.hpp"

namespace keyway {

// A verdict tells the gate what to do with one topic.
struct gate_verdict {
  std::int32_t open_below = 0;
  std::int32_t rewind_from = gate_decision::no_partition;
  std::vector<std::int64_t> committed = {};  // This covers every assigned partition that is open.
  // This is the first barrier that the group has not reached, if there is one.
  std::vector<std::int64_t> barrier = {};
  std::string reason = {};  // This says why the other partitions stay paused.
  gate_cause cause = gate_cause::none;
  bool is_waiting = false;  // The gate waits for something that may happen at any moment.
};

// Only one thread may use a gate_keeper.
class gate_keeper {
 public:
  // `member` is asked for the group's committed offsets, and must outlive the keeper. `conf` is a
  // copy of its config, for the clients that make the other requests.
  gate_keeper(rd_kafka_t* member, conf_handle conf, std::string state_topic_name);

  // `topics` gives, for each topic, the highest assigned partition plus one. A partition stays
  // paused if the facts about it cannot be fetched.
  [[nodiscard]] std::map<std::string, gate_verdict> judge(const partition_counts& topics);

 private:
  using clock = std::chrono::steady_clock;

  struct topic_memory {
    gate_facts facts;
    // This is the state topic offset of the sealed growth for which the end offsets were fetched.
    std::int64_t ends_asked_for = -1;
    // End offsets that lower a barrier are never refreshed, or the group might never catch up.
    bool keeps_ends = false;
  };

  void read_state(const partition_counts& topics);

  [[nodiscard]] gate_verdict judge_topic(const std::string& topic, std::int32_t assigned);
  [[nodiscard]] std::int32_t partitions_to_ask(const std::string& topic, std::int32_t assigned);
  void ask_ends(const std::string& topic, const growth_state& sealed);
  [[nodiscard]] std::string reason_for(const std::string& topic, const gate_decision& decision);

  rd_kafka_t* member_;
  state_topic state_;
  std::map<std::string, topic_memory> memory_;
  // The state includes every growth up to these counts. The map is empty after a failure.
  partition_counts known_;
  partition_counts sought_;  // The last fresh read needed these counts.
  std::string failure_;      // This says why the last read failed or fell short.
  clock::time_point connected_at_;
  clock::duration retry_after_{};
  bool is_waiting_ = false;
};

}  // namespace keyway
