#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "kafka/reader/gate_keeper.hpp"
#include "kafka/reader/prefetch.hpp"

namespace keyway {

// Keeps a growth's new partitions shut until the group has passed its barrier. A thread of its own
// asks the cluster, so that poll() never waits for that.
class gate {
 public:
  // `conf` is a copy of the one that `source` has. Both references must outlive it.
  gate(conf_handle conf, std::string state_topic_name, consumer& source, prefetch& records);
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate();

  // Call it after every change of the assignment, with what was added, before that is started.
  void shut(const std::vector<topic_partition>& added);

  // Acts on what has been found out since the last call.
  void serve();

 private:
  struct last_said {
    std::chrono::steady_clock::time_point time;
    std::string kind;
  };

  void keep_asking();
  void follow(const std::string& topic, const gate_verdict& verdict);
  void commit_idle(const topic_partition& partition, const gate_verdict& verdict);
  void log(int level, const std::string& topic, const std::string& message) const;

  consumer* source_;
  prefetch* records_;
  std::map<std::string, last_said> said_;
  gate_keeper keeper_;

  std::mutex mutex_;
  std::condition_variable changed_;
  partition_counts topics_;
  std::uint64_t assignments_ = 0;  // a verdict counts only if none came while it was sought
  std::map<std::string, gate_verdict> verdicts_;
  std::atomic<bool> has_verdicts_ = false;
  bool is_over_ = false;
  std::thread thread_;
};

}  // namespace keyway
