#pragma once

#include <atomic>
#include <future>
#include <list>

#include "commands/rehearse/order_ledger.hpp"
#include "kafka/client/client.hpp"

namespace keyway {

// What a live rehearsal's value starts with.
struct record_stamp {
  std::uint64_t record;
  key_id key;
};

// Three readers in one group, each on a thread, which take no more than they are allowed to.
class lagging_group {
 public:
  // The group is named as the topic, and starts at offset 0 of its `count` partitions.
  lagging_group(client_config config, std::string topic, partition_count count,
                order_ledger& ledger);
  lagging_group(const lagging_group&) = delete;
  lagging_group& operator=(const lagging_group&) = delete;
  ~lagging_group() { is_over_ = true; }

  void allow(std::uint64_t deliveries) noexcept { allowed_ = deliveries; }

  // Lets it run until it has committed the ends. Throws std::runtime_error after a minute without a
  // record.
  void finish(const client& asker, partition_count count, const std::function<void()>& on_tick);

 private:
  void consume();

  client_config config_;
  std::string topic_;
  order_ledger* ledger_;
  std::atomic<std::uint64_t> allowed_ = 0;
  std::atomic<bool> is_over_ = false;
  std::mutex mutex_;
  std::string last_error_;
  std::list<std::future<void>> members_;
};

}  // namespace keyway
