#include "analysis/landings.hpp"

namespace keyway {

std::int32_t& landings::home(key_id key) {
  if (key >= homes_.size()) homes_.resize(std::size_t{key} + 1, unseen);
  return homes_[key];
}

void landings::add(key_id key, partition_id partition) {
  ++records_[static_cast<std::size_t>(partition.value())];
  if (key == null_key_id) return;
  std::int32_t& known = home(key);
  if (known == unseen) known = partition.value();
  if (known == partition.value() || known == scattered) return;
  known = scattered;
  ++split_keys_;
}

void landings::mark_scattered(key_id key) { home(key) = scattered; }

std::optional<partition_id> landings::home_of(key_id key) const noexcept {
  if (key >= homes_.size() || homes_[key] < 0) return std::nullopt;
  return partition_id(homes_[key]);
}

placement landings::summarize(const key_index& keys, const stream_summary& stream,
                              const landings* start) const {
  placement result{.records_per_partition = records_, .moved = {}, .hottest_keys = {}};
  for (const hot_key& hot : stream.hottest) {
    result.hottest_keys.push_back(home_of(keys.find(key_view(hot.key))));
  }
  if (start == nullptr) return result;
  relocation& moved = result.moved.emplace();
  for (key_id key = 0; key < keys.size(); ++key) {
    const auto from = start->home_of(key);
    const auto to = home_of(key);
    if (from && to) moved.add({.from = *from, .to = *to}, keys.records(key), start->count());
  }
  return result;
}

}  // namespace keyway
