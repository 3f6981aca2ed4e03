// Keeps a growth's new partitions paused until the group has committed up to the barrier.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "kafka/reader/gate_keeper.hpp"
#include "kafka/reader/prefetch.hpp"

namespace keyway {

// The gate queries the cluster from its own thread, so that poll() never waits for those requests.
class gate {
 public:
  // `conf` is a copy of the config of `source`. `source` and `records` must outlive the gate.
  gate(conf_handle conf, std::string state_topic_name, consumer& source, prefetch& records);
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate();

  // Call this after every change of the assignment, before the added partitions are started.
  void shut(const std::vector<topic_partition>& added);

  // Applies the verdicts that the gate's thread has reached since the last call.
  void serve();

  [[nodiscard]] std::map<topic_partition, gate_wait> waiting() const;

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
  std::map<std::string, gate_wait> waits_;
  gate_keeper keeper_;

  std::mutex mutex_;
  std::condition_variable changed_;
  partition_counts topics_;
  // This counts changes of the assignment. A verdict is dropped if the assignment changed while the
  // gate was querying the cluster.
  std::uint64_t assignments_ = 0;
  std::map<std::string, gate_verdict> verdicts_;
  std::atomic<bool> has_verdicts_ = false;
  bool is_over_ = false;
  std::thread thread_;
};

}  // namespace keyway
