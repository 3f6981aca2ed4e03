#include "placement/key_writer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace keyway {

template <class Row>
void key_writer::queues<Row>::make_room(std::size_t shards, std::size_t more) {
  for (std::size_t index = 0; index < shards; ++index) {
    const auto size = static_cast<std::size_t>(ends[index] - rooms[index].data());
    if (rooms[index].size() < size + more) rooms[index].resize(size + more);
    ends[index] = rooms[index].data() + size;
  }
}

template <class Row, class Count>
void key_writer::empty(queues<Row>& all, Count count) {
  // The first two passes take only shards that are free. The last pass waits for the rest.
  for (const bool wait : {false, false, true}) {
    for (std::size_t index = 0; index < shards_; ++index) {
      const std::span rows(all.rooms[index].data(), all.ends[index]);
      if (rows.empty()) continue;
      key_table::locked_shard& shard = table_->shards_[index];
      std::unique_lock lock(shard.mutex, std::try_to_lock);
      if (!lock && !wait) continue;
      if (!lock) lock.lock();
      count(index, shard, rows);
      if (table_->packs_ && !shard.can_pack_more()) table_->packs_ = false;
      all.ends[index] = rows.data();
    }
  }
}

key_writer::key_writer(key_table& table, key_sink on_evicted)
    : table_(&table), on_evicted_(std::move(on_evicted)), shards_(table.shards_.size()) {}

void key_writer::add(const key_batch& batch) {
  // A shard needs many rows at once for its prefetches to get ahead.
  constexpr std::size_t most_packed_rows = 16'384;
  constexpr std::size_t packed_at_once = 1024;
  const std::span<const key_view> keys = batch.keys;
  if (!batch.counts.empty()) table_->packs_ = false;
  if (!table_->packs_ && !table_->has_unpacked_.exchange(true)) table_->unpack(on_evicted_);
  unpacked_.clear();
  std::size_t row = 0;
  while (row < keys.size() && table_->packs_) {
    const std::size_t end = std::min(row + packed_at_once, keys.size());
    pack(keys.first(end), std::exchange(row, end));
    if (packed_rows_ >= most_packed_rows) flush();
  }
  for (; row < keys.size(); ++row) unpacked_.push_back(static_cast<std::uint32_t>(row));
  hash(batch);
  empty(hashed_,
        [&](std::size_t index, key_table::locked_shard& shard, std::span<hashed_row> rows) {
          shard.keys.add(batch, rows, on_evicted_);
          buckets_[index] = shard.keys.bucket_fetcher();
        });
  const std::uint64_t records =
      batch.counts.empty() ? keys.size() : std::reduce(batch.counts.begin(), batch.counts.end());
  total_ +=
      {.records = records,
       .load = batch.bytes.empty() ? records : std::reduce(batch.bytes.begin(), batch.bytes.end())};
}

void key_writer::flush() {
  empty(narrow_, [](std::size_t, key_table::locked_shard& shard, std::span<narrow_key> rows) {
    shard.narrow.add(rows);
  });
  empty(wide_, [](std::size_t, key_table::locked_shard& shard, std::span<wide_key> rows) {
    shard.wide.add(rows);
  });
  packed_rows_ = 0;
}

void key_writer::pack(std::span<const key_view> keys, std::size_t first) {
  narrow_.make_room(shards_, keys.size() - first);
  wide_.make_room(shards_, keys.size() - first);
  const auto queue = [mask = shards_ - 1]<class Key>(queues<Key>& all, const key_contents& key) {
    const std::uint64_t hashed = key.hash();
    Key* const queued = all.ends[hashed & mask]++;
    queued->set(key, Key::number_from(hashed));
    __builtin_prefetch(queued + 8, 1);
  };
  const std::size_t unpacked_before = unpacked_.size();
  for (std::size_t row = first; row < keys.size(); ++row) {
    const key_view key = keys[row];
    const std::size_t extra = key.size() - key_contents::shortest;
    if (extra <= narrow_key::longest - key_contents::shortest) {
      queue(narrow_, key_contents::of_narrow(key));
    } else if (extra <= wide_key::longest - key_contents::shortest) {
      queue(wide_, key_contents::of_wide(key));
    } else if (const auto uuid = uuid_text::packed(key)) {
      queue(wide_, *uuid);
    } else {
      unpacked_.push_back(static_cast<std::uint32_t>(row));
    }
  }
  packed_rows_ += keys.size() - first - (unpacked_.size() - unpacked_before);
}

// The function is flattened so that the hash of a short key is inlined. Hashing leaves the memory
// idle, so the buckets are fetched meanwhile.
[[gnu::flatten]] void key_writer::hash(const key_batch& batch) {
  hashed_.make_room(shards_, unpacked_.size());
  const std::size_t shard_mask = shards_ - 1;
  const std::span<const key_view> keys = batch.keys;
  for (const std::uint32_t row : unpacked_) {
    if (keys[row].is_null()) [[unlikely]] {
      keyless_ += {.records = batch.count(row),
                   .load = batch.bytes.empty() ? batch.count(row) : batch.bytes[row]};
      continue;
    }
    const std::uint64_t hashed = table_hash(keys[row]);
    const std::size_t shard = (hashed >> 32U) & shard_mask;
    *hashed_.ends[shard]++ = {slot_hash(hashed), row};
    buckets_[shard].fetch(slot_hash(hashed));
  }
}

}  // namespace keyway
