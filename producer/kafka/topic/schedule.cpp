#include "kafka/topic/schedule.hpp"

#include <algorithm>

namespace keyway {

schedule::schedule(std::span<const offset_range> ranges, std::size_t slices,
                   std::chrono::milliseconds worth_sharing)
    : slices_(slices), worth_sharing_(worth_sharing) {
  for (const offset_range& range : ranges) free_[range.partition].push_back(range);
}

std::optional<schedule::ticket> schedule::take() {
  std::unique_lock lock(mutex_);
  while (!is_stopped_ && (!free_.empty() || !owned_.empty())) {
    std::optional<offset_range> range = take_free();
    if (!range) range = take_half();
    if (range) {
      ++owners_[range->partition];
      return owned_.insert(owned_.end(),
                           {.unclaimed = *range, .first = range->begin, .taken = clock::now()});
    }
    changed_.wait_for(lock, std::chrono::milliseconds(50));
  }
  return std::nullopt;
}

std::optional<offset_range> schedule::take_free() {
  for (auto& [partition, ranges] : free_) {
    if (owners_[partition] >= slices_) continue;
    const offset_range range = ranges.front();
    ranges.pop_front();
    if (ranges.empty()) free_.erase(range.partition);
    return range;
  }
  return std::nullopt;
}

std::optional<offset_range> schedule::take_half() {
  constexpr std::int64_t least_shared = 64;
  const clock::time_point now = clock::now();
  if (now < unshared_until_) return std::nullopt;
  std::chrono::duration<double> longest = worth_sharing_;
  offset_range* slowest = nullptr;
  for (slice& each : owned_) {
    offset_range& rest = each.unclaimed;
    if (rest.size() < least_shared || owners_[rest.partition] >= slices_) continue;
    // Until its first answer, only the wait so far tells of a slice's pace.
    const auto done = static_cast<double>(rest.begin - each.first);
    const auto to_go =
        (now - each.taken) * (done > 0 ? static_cast<double>(rest.size()) / done : 0.25);
    if (to_go < longest) continue;
    longest = to_go;
    slowest = &rest;
  }
  if (slowest == nullptr) return std::nullopt;
  offset_range half = *slowest;
  half.begin = slowest->end -= slowest->size() / 2;
  return half;
}

offset_range schedule::unclaimed(ticket own) {
  const std::lock_guard lock(mutex_);
  return own->unclaimed;
}

offset_range schedule::claim(ticket own, std::int64_t offset) {
  const std::lock_guard lock(mutex_);
  offset_range claimed = own->unclaimed;
  own->unclaimed.begin = claimed.end = std::clamp(offset, claimed.begin, claimed.end);
  return claimed;
}

void schedule::hand_back(ticket own) {
  const std::lock_guard lock(mutex_);
  --owners_[own->unclaimed.partition];
  owned_.erase(own);
  if (owned_.empty() && free_.empty()) changed_.notify_all();
}

std::vector<offset_range> schedule::drop_free(std::int32_t partition) {
  const std::lock_guard lock(mutex_);
  const auto dropped = free_.extract(partition);
  if (!dropped) return {};
  return {dropped.mapped().begin(), dropped.mapped().end()};
}

void schedule::share_nothing_until(std::chrono::steady_clock::time_point time) {
  const std::lock_guard lock(mutex_);
  unshared_until_ = std::max(unshared_until_, time);
}

void schedule::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  changed_.notify_all();
}

}  // namespace keyway
