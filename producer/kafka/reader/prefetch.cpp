#include "kafka/reader/prefetch.hpp"

#include <algorithm>
#include <ranges>
#include <thread>
#include <utility>

namespace keyway {
namespace {

using namespace std::chrono_literals;

// Each threshold is the memory limit divided by one of these numbers.
constexpr std::size_t refill_below = 16;   // This applies to all unpaused partitions together.
constexpr std::size_t stop_above = 8;      // This applies to one partition.
constexpr std::size_t restart_below = 64;  // This applies to one partition.

// After a damaged batch, librdkafka would silently continue from a different offset.
bool needs_a_seek(rd_kafka_resp_err_t error) noexcept {
  return error == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET || is_damage(error);
}

std::size_t footprint(const consumed_record& record) noexcept {
  constexpr std::size_t allocator_overhead = 48;
  const auto size_of = [](const std::optional<std::string>& text) {
    return text ? text->size() : 0;
  };
  std::size_t bytes = sizeof(record) + allocator_overhead + record.source.topic.size() +
                      size_of(record.key) + size_of(record.value);
  for (const record_header& header : record.headers)
    bytes += sizeof(header) + allocator_overhead + header.name.size() + size_of(header.value);
  return bytes;
}

}  // namespace

void prefetch::add(const topic_partition& partition, std::int64_t start) {
  lane& added = lanes_[partition];
  added.name = partition;
  added.next_offset = start;
  added.starts_at_commit = start == offset_committed;
}

void prefetch::start(const std::vector<topic_partition>& partitions) {
  partition_offsets starts;
  for (const topic_partition& partition : partitions) {
    lane& started = lane_of(partition);
    started.is_started = true;
    started.is_stopped = started.must_seek = started.has_arrivals = false;
    starts[partition] = started.next_offset;
  }
  source_->add(starts);
}

void prefetch::remove(const std::vector<topic_partition>& partitions) {
  for (const topic_partition& partition : partitions) {
    const auto entry = lanes_.find(partition);
    if (entry == lanes_.end()) continue;
    lane& removed = entry->second;
    account(removed, 0, removed.bytes);
    std::erase(turns_, &removed);
    std::erase(grown_, &removed);
    lanes_.erase(entry);
  }
  source_->remove(partitions);
}

std::vector<topic_partition> prefetch::partitions() const {
  const auto names = std::views::keys(lanes_);
  return {names.begin(), names.end()};
}

const prefetch::lane& prefetch::lane_of(const topic_partition& partition) const {
  if (const auto entry = lanes_.find(partition); entry != lanes_.end()) return entry->second;
  throw std::invalid_argument(partition.topic + " [" + std::to_string(partition.partition) +
                              "] is not assigned to this reader: check assignment()");
}

prefetch::lane& prefetch::lane_of(const topic_partition& partition) {
  return const_cast<lane&>(std::as_const(*this).lane_of(partition));
}

std::optional<consumed_record> prefetch::next(std::chrono::milliseconds timeout) {
  if (has_seeks_to_retry_) retry_seeks();
  if (bytes_ - paused_bytes_ < limit_ / refill_below) refill({});
  if (auto record = deliver()) return record;
  make_room();
  refill(timeout);
  return deliver();
}

void prefetch::refill(std::chrono::milliseconds timeout) {
  if (timeout.count() == 0 && !source_->has_waiting()) return;
  const bool was_waiting = source_->has_waiting();
  bool took_any = false;
  for (; bytes_ < limit_; took_any = true) {
    const message_handle message = source_->take(was_waiting || took_any ? 0ms : timeout);
    if (!message) break;
    accept(*message);
  }
  if (bytes_ >= limit_ && !took_any) std::this_thread::sleep_for(timeout);
  if (source_->has_waiting() && bytes_ >= limit_) return;
  stop_the_full();
  source_->wake_fetchers();
}

void prefetch::accept(const rd_kafka_message_t& message) {
  if (message.rkt == nullptr) throw error_in(message);
  const auto entry = lanes_.find({rd_kafka_topic_name(message.rkt), message.partition});
  if (entry == lanes_.end() || entry->second.must_seek || entry->second.is_halted) return;
  lane& owner = entry->second;
  if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    owner.next_offset = message.offset;
  } else if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    owner.failure = error_in(message);
    if (needs_a_seek(message.err)) halt(owner);
    update(owner);
    return;
  } else {
    // librdkafka fetches a record again if a rebalance began just as it was being taken.
    if (owner.has_arrivals && message.offset + 1 == owner.next_offset) return;
    account(owner, footprint(owner.records.emplace_back(record_in(message))), 0);
    owner.next_offset = message.offset + 1;
    if (!std::exchange(owner.has_grown, true)) grown_.push_back(&owner);
    if (!owner.is_listed) update(owner);
  }
  owner.has_arrivals = true;
}

void prefetch::halt(lane& broken) {
  broken.is_halted = broken.is_stopped = true;
  broken.has_arrivals = false;
  source_->set_fetching(broken.name, false);
}

// librdkafka refuses a seek after an offset reset has failed, so we assign the partition again.
void prefetch::restart(lane& halted) {
  halted.is_halted = false;
  // The eager protocol can only replace the whole assignment.
  const auto affected = source_->is_incremental() ? std::vector{halted.name} : partitions();
  source_->remove(affected);
  start(affected);
}

void prefetch::stop_the_full() {
  for (lane* each : grown_) {
    each->has_grown = false;
    const bool is_full = each->is_paused() || each->bytes > limit_ / stop_above;
    if (!is_full || each->is_stopped || !each->has_arrivals) continue;
    each->is_stopped = true;
    source_->set_fetching(each->name, false);
  }
  grown_.clear();
}

// Paused partitions must not starve the others, so the largest buffers drop their newest records.
void prefetch::make_room() {
  if (bytes_ < limit_ || !source_->has_waiting()) return;
  if (std::ranges::all_of(std::views::values(lanes_), &lane::is_paused)) return;
  const std::size_t wanted = limit_ / 4 * 3;
  while (bytes_ > wanted) {
    lane& largest = *std::ranges::max_element(std::views::values(lanes_), {}, &lane::bytes);
    drop_newest(largest, largest.bytes - std::min(largest.bytes, bytes_ - wanted));
  }
}

void prefetch::drop_newest(lane& from, std::size_t kept_bytes) {
  for (; from.bytes > kept_bytes; from.records.pop_back()) {
    from.next_offset = from.records.back().offset;
    account(from, 0, footprint(from.records.back()));
  }
  if (!std::exchange(from.is_stopped, true)) source_->set_fetching(from.name, false);
  from.failure.reset();
  if (from.is_halted) {
    restart(from);
    return;
  }
  from.has_arrivals = false;
  from.must_seek = true;
  retry_seeks();
}

void prefetch::retry_seeks() {
  has_seeks_to_retry_ = false;
  for (lane& each : std::views::values(lanes_)) {
    if (each.must_seek) each.must_seek = !source_->seek(each.name, each.next_offset);
    has_seeks_to_retry_ = has_seeks_to_retry_ || each.must_seek;
  }
}

void prefetch::update(lane& changed) {
  if (changed.can_deliver() && !std::exchange(changed.is_listed, true)) turns_.push_back(&changed);
  if (changed.is_stopped && !changed.is_paused() && !changed.is_halted &&
      changed.bytes < limit_ / restart_below) {
    changed.is_stopped = false;
    source_->set_fetching(changed.name, true);
  }
}

void prefetch::account(lane& owner, std::size_t added, std::size_t removed) noexcept {
  owner.bytes += added - removed;
  bytes_ += added - removed;
  if (owner.is_paused()) paused_bytes_ += added - removed;
}

std::optional<consumed_record> prefetch::deliver() {
  while (!turns_.empty()) {
    lane& turn = *turns_.front();
    turns_.pop_front();
    turn.is_listed = false;
    if (!turn.can_deliver()) continue;
    if (turn.records.empty()) {
      if (auto failure = std::exchange(turn.failure, std::nullopt)) throw *std::move(failure);
    }
    account(turn, 0, footprint(turn.records.front()));
    consumed_record record = std::move(turn.records.front());
    turn.records.pop_front();
    turn.delivered_up_to = record.offset + 1;
    if (turn.is_paused()) --turn.owed;
    update(turn);
    return record;
  }
  return std::nullopt;
}

void prefetch::set_pause(lane& changed, bool& cause, bool holds) {
  if (changed.is_paused()) paused_bytes_ -= changed.bytes;
  cause = holds;
  if (changed.is_paused()) paused_bytes_ += changed.bytes;
  changed.owed = 0;
  update(changed);
}

void prefetch::pause(const topic_partition& partition) {
  lane& paused = lane_of(partition);
  if (paused.is_paused_by_program) return;
  set_pause(paused, paused.is_paused_by_program, true);
  if (!returns_prefetched_ || paused.is_gated) return;
  refill({});
  paused.owed = paused.records.size();
  update(paused);
}

void prefetch::resume(const topic_partition& partition) {
  lane& resumed = lane_of(partition);
  set_pause(resumed, resumed.is_paused_by_program, false);
}

bool prefetch::is_paused(const topic_partition& partition) const {
  return lane_of(partition).is_paused_by_program;
}

void prefetch::set_gated(const topic_partition& partition, bool is_gated) {
  lane& changed = lane_of(partition);
  set_pause(changed, changed.is_gated, is_gated);
}

void prefetch::seek(const topic_partition& partition, std::int64_t offset) {
  lane& moved = lane_of(partition);
  account(moved, 0, moved.bytes);
  moved.records.clear();
  moved.failure.reset();
  moved.owed = 0;
  moved.next_offset = offset;
  moved.starts_at_commit = false;
  moved.has_arrivals = false;
  if (!moved.is_started) return;
  if (moved.is_halted) {
    restart(moved);
    return;
  }
  moved.must_seek = !source_->seek(partition, offset);
  has_seeks_to_retry_ = has_seeks_to_retry_ || moved.must_seek;
  update(moved);
}

std::optional<std::int64_t> prefetch::position(const topic_partition& partition) const {
  const lane& owner = lane_of(partition);
  if (owner.is_gated) return std::nullopt;
  if (!owner.records.empty()) return owner.records.front().offset;
  // librdkafka's position skips transaction markers, but can be stale until a message has arrived.
  const std::int64_t offset = owner.has_arrivals
                                  ? std::max(owner.next_offset, source_->taken_up_to(partition))
                                  : owner.next_offset;
  return offset < 0 ? std::nullopt : std::optional(offset);
}

}  // namespace keyway
