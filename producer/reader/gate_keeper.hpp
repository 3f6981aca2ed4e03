#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "reader/state_topic.hpp"

namespace keyway {

// What a gate found out about one topic.
struct gate_verdict {
  std::int32_t open_below = 0;
  std::int32_t first_added = std::numeric_limits<std::int32_t>::max();  // by any growth
  std::vector<std::int64_t> committed;  // has every open partition that was asked about
  std::vector<std::int64_t> barrier;    // the first that the group has not passed, if any
  std::string reason;                   // why the other partitions are shut
  bool is_failure = false;
};

// Judges which partitions a group may consume, through a client of its own. For one thread.
class gate_keeper {
 public:
  // `conf` is a copy of the group member's.
  gate_keeper(conf_handle conf, std::string state_topic_name);

  // For each topic, the number of its first partitions to judge. What cannot be found out is shut.
  [[nodiscard]] std::map<std::string, gate_verdict> judge(
      const std::map<std::string, std::int32_t>& topics);

 private:
  struct topic_memory {
    std::int32_t open_below = 0;
    // By the barrier as sealed. Empty once it is passed.
    std::map<std::vector<std::int64_t>, std::vector<std::int64_t>> reachable;
  };

  void find_first_shut(const std::string& topic, gate_verdict& verdict);
  [[nodiscard]] bool has_passed(const std::string& topic, const growth_state& sealed,
                                gate_verdict& verdict);

  owned<rd_kafka_t, rd_kafka_destroy> client_;
  state_topic state_;
  std::map<std::string, topic_memory> memory_;
};

}  // namespace keyway
