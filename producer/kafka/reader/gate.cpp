#include "kafka/reader/gate.hpp"

#include <syslog.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "kafka/reader/reader_settings.hpp"

namespace keyway {

gate::gate(conf_handle conf, std::string state_topic_name, consumer& source, prefetch& records)
    : source_(&source),
      records_(&records),
      keeper_(source.get(), std::move(conf), std::move(state_topic_name)),
      thread_([this] { keep_asking(); }) {}

gate::~gate() {
  {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void gate::shut(const std::vector<topic_partition>& added) {
  for (const topic_partition& partition : added) records_->set_gated(partition, true);
  const std::lock_guard lock(mutex_);
  topics_.clear();
  for (const topic_partition& each : records_->partitions())
    topics_[each.topic] = each.partition + 1;
  ++assignments_;
  verdicts_.clear();
  changed_.notify_one();
}

void gate::keep_asking() {
  using namespace std::chrono_literals;
  std::unique_lock lock(mutex_);
  while (!is_over_) {
    const std::uint64_t generation = assignments_;
    const auto topics = topics_;
    lock.unlock();
    auto verdicts = keeper_.judge(topics);
    const bool is_quiet =
        std::ranges::none_of(std::views::values(verdicts), &gate_verdict::is_waiting);
    lock.lock();
    if (generation != assignments_) continue;
    verdicts_ = std::move(verdicts);
    has_verdicts_ = true;
    changed_.wait_for(lock, is_quiet ? 5s : 500ms,
                      [&] { return is_over_ || generation != assignments_; });
  }
}

void gate::serve() {
  if (!has_verdicts_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(mutex_);
  has_verdicts_ = false;
  const auto verdicts = std::exchange(verdicts_, {});
  lock.unlock();
  for (const auto& [topic, verdict] : verdicts) follow(topic, verdict);
}

std::map<topic_partition, gate_wait> gate::waiting() const {
  std::map<topic_partition, gate_wait> waiting;
  for (const topic_partition& partition : records_->partitions()) {
    if (!records_->is_gated(partition)) continue;
    const auto known = waits_.find(partition.topic);
    waiting[partition] = known == waits_.end() ? gate_wait{} : known->second;
  }
  return waiting;
}

void gate::follow(const std::string& topic, const gate_verdict& verdict) {
  bool is_any_shut = false;
  for (const topic_partition& partition : records_->partitions()) {
    if (partition.topic != topic) continue;
    if (!records_->is_gated(partition)) {
      commit_idle(partition, verdict);
    } else if (partition.partition >= verdict.open_below) {
      is_any_shut = true;
    } else {
      if (partition.partition >= verdict.rewind_from && records_->starts_at_commit(partition) &&
          verdict.committed.at(static_cast<std::size_t>(partition.partition)) < 0) {
        records_->seek(partition, offset_beginning);
      }
      records_->set_gated(partition, false);
    }
  }
  const bool is_failure = verdict.cause == gate_cause::unreadable;
  if (!is_any_shut && !is_failure) {
    waits_.erase(topic);
    if (said_.erase(topic) > 0) log(LOG_NOTICE, topic, "the gate is open");
    return;
  }
  waits_[topic] = {.cause = verdict.cause, .reason = verdict.reason};
  const auto now = std::chrono::steady_clock::now();
  const std::string kind = verdict.reason.substr(0, verdict.reason.find_first_of("0123456789"));
  last_said& last = said_[topic];
  if (last.kind == kind && now - last.time < std::chrono::seconds(30)) return;
  last = {.time = now, .kind = kind};
  std::string effect = "a new partition would stay paused";
  if (is_any_shut)
    effect = "partitions from " + std::to_string(verdict.open_below) + " up stay paused";
  log(is_failure ? LOG_WARNING : LOG_NOTICE, topic, effect + ", because " + verdict.reason);
}

// A program that commits only after processing records never commits past the transaction markers
// that follow them. It would never reach the barrier, so the gate commits past the markers.
void gate::commit_idle(const topic_partition& partition, const gate_verdict& verdict) {
  const auto at = static_cast<std::size_t>(partition.partition);
  if (at >= verdict.barrier.size()) return;
  const std::int64_t committed = verdict.committed.at(at);
  const std::int64_t position = records_->position(partition).value_or(-1);
  if (committed < verdict.barrier[at] && committed < position &&
      committed >= records_->delivered_up_to(partition)) {
    source_->commit({{partition, position}}, false);
  }
}

// librdkafka has no public function for logging, but it gives the callback's address as a property.
void gate::log(int level, const std::string& topic, const std::string& message) const {
  using callback = void (*)(const rd_kafka_t*, int, const char*, const char*);
  const rd_kafka_conf_t* conf = rd_kafka_conf(source_->get());
  const std::uintptr_t address = std::strtoull(conf_value(conf, "log_cb").c_str(), nullptr, 16);
  if (address == 0 || level > std::stoi(conf_value(conf, "log_level"))) return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  reinterpret_cast<callback>(address)(source_->get(), level, "GATE",
                                      ("keyway: topic " + topic + ": " + message).c_str());
}

}  // namespace keyway
