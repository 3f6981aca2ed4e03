#include "kafka/copy/key_order.hpp"

#include <algorithm>
#include <tuple>

#include "hashing/xxhash.hpp"

namespace keyway {
namespace {

struct hashed_place {
  std::uint64_t hash = 0;
  std::size_t index = 0;

  friend auto operator<=>(const hashed_place&, const hashed_place&) = default;
};

// Two keys with one hash are sorted together, which keeps each one's order too.
void order_one_key(std::span<held_record> records, std::span<const hashed_place> places,
                   const key_homes& homes) {
  using rank = std::tuple<std::int64_t, bool, std::int32_t, std::int64_t>;
  std::vector<std::pair<rank, held_record>> ranked;
  std::map<std::int32_t, std::int64_t> latest;
  const key_view key = records[places.front().index].key();
  std::map<std::int32_t, bool> is_home;
  for (const hashed_place& place : places) {
    const held_record& record = records[place.index];
    std::int64_t& time = latest.try_emplace(record.partition, INT64_MIN).first->second;
    time = std::max(time, record.timestamp);
    if (!is_home.contains(record.partition))
      is_home[record.partition] = homes.is_at_home(key, record.partition);
    ranked.emplace_back(rank(time, is_home[record.partition], record.partition, record.offset),
                        record);
  }
  std::ranges::sort(ranked, {}, [](const auto& each) { return each.first; });
  for (std::size_t at = 0; at < places.size(); ++at) records[places[at].index] = ranked[at].second;
}

}  // namespace

key_homes::key_homes(std::optional<partitioner> today, partition_count count)
    : today_(std::move(today)), count_(count) {
  if (today_ && today_->key_decides()) placer_.emplace(*today_);
}

void order_split_keys(std::span<held_record> records, const key_homes& homes) {
  std::vector<hashed_place> places;
  for (std::size_t at = 0; at < records.size(); ++at) {
    if (records[at].key_size >= 0) places.push_back({xxh3(records[at].key().bytes()), at});
  }
  std::ranges::sort(places);
  for (auto first = places.begin(); first != places.end();) {
    const auto last = std::find_if(
        first, places.end(), [&](const hashed_place& each) { return each.hash != first->hash; });
    const auto is_elsewhere = [&](const hashed_place& each) {
      return records[each.index].partition != records[first->index].partition;
    };
    if (std::any_of(first, last, is_elsewhere)) order_one_key(records, {first, last}, homes);
    first = last;
  }
}

std::int64_t key_ledger::note(const held_record& record, std::size_t phase) {
  if (record.key_size < 0) return 0;
  while (stories_.size() > most_keys_) {
    sampling_step_ *= 2;
    std::erase_if(stories_, [&](const auto& each) { return each.first % sampling_step_ != 0; });
  }
  const std::uint64_t hash = xxh3(record.key().bytes());
  if (hash % sampling_step_ != 0) return 0;
  story& own = stories_[hash];
  const bool is_new = own.offset < 0;
  const bool has_moved = !is_new && own.partition != record.partition;
  if (is_new || has_moved)
    own.was_at_home = own.was_at_home || homes_->is_at_home(record.key(), record.partition);
  if (has_moved) own.is_split = true;
  if (has_moved && own.phase == phase) {
    own.is_ordered_by_time = true;
    if (record.timestamp < own.timestamp)
      return own.timestamp - std::max<std::int64_t>(record.timestamp, -1);
  }
  const bool starts_anew = is_new || has_moved || own.phase != phase;
  own.timestamp = starts_anew ? record.timestamp : std::max(own.timestamp, record.timestamp);
  if (starts_anew || record.offset > own.offset) {
    own.offset = record.offset;
    own.partition = record.partition;
    own.phase = static_cast<std::uint16_t>(phase);
    own.is_deleted = record.is_tombstone;
  }
  return 0;
}

key_counts key_ledger::counts() const {
  key_counts counts{.is_estimate = sampling_step_ > 1};
  for (const auto& [hash, each] : stories_) {
    if (each.is_split) counts.split += sampling_step_;
    if (each.is_ordered_by_time) counts.ordered_by_time += sampling_step_;
    if (!each.was_at_home && !each.is_deleted) counts.only_on_former += sampling_step_;
  }
  return counts;
}

}  // namespace keyway
