#include "placement/landings.hpp"

#include <algorithm>
#include <functional>

namespace keyway {

std::int32_t& landings::home(key_id key) {
  if (key >= homes_.size()) homes_.resize(std::size_t{key} + 1, unseen);
  return homes_[key];
}

void landings::add(key_id key, partition_id partition, std::uint64_t bytes) {
  const auto at = static_cast<std::size_t>(partition.value());
  ++records_[at];
  if (!bytes_.empty()) bytes_[at] += bytes;
  if (key == null_key_id || home(key) == scattered) {
    homeless_load_[at] += bytes_.empty() ? 1 : bytes;
    return;
  }
  std::int32_t& known = home(key);
  if (known == unseen) known = partition.value();
  if (known == partition.value()) return;
  known = scattered;
  ++split_keys_;
}

void landings::mark_scattered(key_id key) { home(key) = scattered; }

std::optional<partition_id> landings::home_of(key_id key) const noexcept {
  if (key >= homes_.size() || homes_[key] < 0) return std::nullopt;
  return partition_id(homes_[key]);
}

std::uint64_t landings::unordered_since(const landings& today, const key_index& keys) const {
  std::uint64_t records = 0;
  for (key_id key = 0; key < keys.size(); ++key) {
    if (today.home_of(key) && !home_of(key)) records += keys.records(key);
  }
  return records;
}

placement landings::summarize(const key_index& keys, const stream_summary& stream,
                              const landings* start, const landings* today) const {
  placement result;
  result.records_per_partition = records_;
  result.bytes_per_partition = bytes_;
  std::vector<std::uint64_t> keyed = result.loads();
  std::ranges::transform(keyed, homeless_load_, keyed.begin(), std::minus());
  result.busiest_keyed_load = std::ranges::max(keyed);
  for (const hot_key& hot : stream.hottest) {
    result.hottest_keys.push_back(home_of(keys.find(key_view(hot.key))));
  }
  const auto moves_since = [&](const landings& earlier, std::vector<std::uint64_t>& arrived) {
    relocation moved;
    for (key_id key = 0; key < keys.size(); ++key) {
      const auto from = earlier.home_of(key);
      const auto to = home_of(key);
      if (!from || !to || *from == *to) continue;
      moved.add({.from = *from, .to = *to}, keys.records(key), earlier.count());
      arrived[static_cast<std::size_t>(to->value())] += keys.records(key);
    }
    return moved;
  };
  result.arrived_per_partition.resize(records_.size());
  std::vector<std::uint64_t> unused(records_.size());
  if (start != nullptr) result.moved = moves_since(*start, unused);
  if (today != nullptr) result.moved_from_today = moves_since(*today, result.arrived_per_partition);
  return result;
}

}  // namespace keyway
