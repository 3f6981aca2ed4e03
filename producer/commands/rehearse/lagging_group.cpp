#include "commands/rehearse/lagging_group.hpp"

#include <thread>
#include <utility>

#include "commands/rehearse/record_stamp.hpp"
#include "kafka/growth/growing_topic.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {

using namespace std::chrono_literals;

lagging_group::lagging_group(client_config config, std::string topic, partition_count count,
                             order_ledger& ledger)
    : config_(std::move(config)),
      topic_(std::move(topic)),
      observer_(RD_KAFKA_CONSUMER, config_.for_commits_of(topic_)),
      ledger_(&ledger) {
  config_.set("group.id", topic_);
  config_.set("enable.auto.commit", "true");
  config_.set("auto.commit.interval.ms", "200");
  config_.set_default("heartbeat.interval.ms", "200");
  // The group finds new partitions later than the producers do, as some consumer of a real topic
  // always will.
  config_.set("topic.metadata.refresh.interval.ms", "2500");
  const partition_list starts(rd_kafka_topic_partition_list_new(count.value()));
  for (std::int32_t partition = 0; partition < count.value(); ++partition)
    rd_kafka_topic_partition_list_add(starts.get(), topic_.c_str(), partition)->offset = 0;
  if (const auto error = rd_kafka_commit(observer_.get(), starts.get(), 0);
      error != RD_KAFKA_RESP_ERR_NO_ERROR)
    throw std::runtime_error("cannot commit for group " + topic_ + ": " + rd_kafka_err2str(error));
  while (members_.size() < 3)
    members_.push_back(std::async(std::launch::async, &lagging_group::consume, this));
}

void lagging_group::consume() {
  reader member = open_reader(config_);
  member.subscribe({topic_});
  while (!is_over_) {
    // A member that is held back still polls now and then, or it would miss rebalances.
    if (ledger_->deliveries() >= allowed_) std::this_thread::sleep_for(10ms);
    try {
      const auto record = member.poll(20ms);
      if (const auto stamp = record ? record_stamp::of(*record) : std::nullopt)
        ledger_->deliver(stamp->number, stamp->key);
    } catch (const reader_error& failure) {
      const std::lock_guard lock(mutex_);
      last_error_ = failure.what();
    }
  }
}

void lagging_group::finish(const std::vector<std::int64_t>& ends,
                           const std::function<void()>& on_tick) {
  allow(UINT64_MAX);
  const auto is_through = [&] {
    try {
      return first_commits(observer_.get(), topic_, static_cast<std::int32_t>(ends.size())) == ends;
    } catch (const reader_error&) {
      return false;
    }
  };
  auto last_delivery = std::chrono::steady_clock::now();
  for (std::uint64_t delivered = 0; !is_through(); sleep_for(100ms)) {
    on_tick();
    // A member ends early only by throwing.
    for (std::future<void>& member : members_) {
      if (member.wait_for(0s) == std::future_status::ready) member.get();
    }
    const auto now = std::chrono::steady_clock::now();
    const std::uint64_t deliveries = ledger_->deliveries();
    if (std::exchange(delivered, deliveries) != deliveries) last_delivery = now;
    if (now - last_delivery < 1min) continue;
    const std::lock_guard lock(mutex_);
    throw std::runtime_error("the rehearsal's group has received no record for a minute. " +
                             last_error_);
  }
}

}  // namespace keyway
