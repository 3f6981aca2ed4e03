#include "commands/rehearse/lagging_group.hpp"

#include <cstring>
#include <thread>
#include <utility>

#include "kafka/client/librdkafka_groups.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/growth/growing_topic.hpp"

namespace keyway {

using namespace std::chrono_literals;

lagging_group::lagging_group(client_config config, std::string topic, partition_count count,
                             order_ledger& ledger)
    : config_(std::move(config)), topic_(std::move(topic)), ledger_(&ledger) {
  config_.set("group.id", topic_);
  config_.set("enable.auto.commit", "true");
  config_.set("auto.commit.interval.ms", "200");
  config_.set_default("heartbeat.interval.ms", "200");
  // Later than the producers, as some consumer of a real topic always is.
  config_.set("topic.metadata.refresh.interval.ms", "2500");
  client_config ungated = config_;
  ungated.erase("keyway.gate");
  reader founder = open_reader(ungated);
  std::map<topic_partition, std::int64_t> starts;
  for (const std::int32_t partition : all_partitions(count)) starts[{topic_, partition}] = 0;
  founder.assign(starts);
  founder.close();
  while (members_.size() < 3)
    members_.push_back(std::async(std::launch::async, &lagging_group::consume, this));
}

void lagging_group::consume() {
  reader member = open_reader(config_);
  member.subscribe({topic_});
  while (!is_over_) {
    // It still polls now and then, or it would miss rebalances.
    if (ledger_->deliveries() >= allowed_) std::this_thread::sleep_for(10ms);
    try {
      const auto record = member.poll(20ms);
      if (!record || !record->value || record->value->size() < sizeof(record_stamp)) continue;
      record_stamp stamp{};
      std::memcpy(&stamp, record->value->data(), sizeof stamp);
      ledger_->deliver(stamp.record, stamp.key);
    } catch (const reader_error& failure) {
      const std::lock_guard lock(mutex_);
      last_error_ = failure.what();
    }
  }
}

void lagging_group::finish(const client& asker, partition_count count,
                           const std::function<void()>& on_tick) {
  allow(UINT64_MAX);
  asker.wait_for(topic_, count);
  const auto ends = offsets_at(asker, topic_, all_partitions(count), RD_KAFKA_OFFSET_END);
  client_config ungated = config_;
  ungated.erase("keyway.gate");
  ungated.erase("keyway.gate.topic");
  const auto is_through = [&] {
    try {
      return commits_of_group(ungated, topic_, topic_, count) == ends;
    } catch (const reader_error&) {
      return false;
    }
  };
  auto last_delivery = std::chrono::steady_clock::now();
  for (std::uint64_t seen = 0; !is_through(); sleep_for(100ms)) {
    on_tick();
    // A member ends early only by throwing.
    for (std::future<void>& member : members_) {
      if (member.wait_for(0s) == std::future_status::ready) member.get();
    }
    const auto now = std::chrono::steady_clock::now();
    const std::uint64_t deliveries = ledger_->deliveries();
    if (std::exchange(seen, deliveries) != deliveries) last_delivery = now;
    if (now - last_delivery < 1min) continue;
    const std::lock_guard lock(mutex_);
    throw std::runtime_error("the rehearsal's group has had no record for a minute. " +
                             last_error_);
  }
}

}  // namespace keyway
