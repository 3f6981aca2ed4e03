// Runs the consumer group of a live rehearsal, and makes it lag on purpose.
#pragma once

#include <atomic>
#include <future>
#include <list>

#include "commands/rehearse/order_ledger.hpp"
#include "kafka/client/client.hpp"

namespace keyway {

// The group has three readers, each on its own thread. They slow down once they have delivered as
// many records as allow() permits.
class lagging_group {
 public:
  // The group has the topic's name, and starts at offset 0 of each of the `count` partitions.
  lagging_group(client_config config, std::string topic, partition_count count,
                order_ledger& ledger);
  lagging_group(const lagging_group&) = delete;
  lagging_group& operator=(const lagging_group&) = delete;
  ~lagging_group() { is_over_ = true; }

  void allow(std::uint64_t deliveries) noexcept { allowed_ = deliveries; }

  // Lets the group run until it has committed `ends`. Throws std::runtime_error after a minute
  // without a record.
  void finish(const std::vector<std::int64_t>& ends, const std::function<void()>& on_tick);

 private:
  void consume();

  client_config config_;
  std::string topic_;
  client observer_;  // It reads and writes the group's offsets, and never joins the group.
  order_ledger* ledger_;
  std::atomic<std::uint64_t> allowed_ = 0;
  std::atomic<bool> is_over_ = false;
  std::mutex mutex_;
  std::string last_error_;
  std::list<std::future<void>> members_;
};

}  // namespace keyway
