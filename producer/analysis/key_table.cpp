#include "analysis/key_table.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>

#include "hashing/xxhash.hpp"

namespace keyway {
namespace {

template <class Word>
Word load(const std::uint8_t* bytes) noexcept {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <class Word>
bool same_ends(const std::uint8_t* left, const std::uint8_t* right, std::size_t size) noexcept {
  const std::size_t last = size - sizeof(Word);
  return ((load<Word>(left) ^ load<Word>(right)) |
          (load<Word>(left + last) ^ load<Word>(right + last))) == 0;
}

// Most keys are short enough that calling memcmp() would cost more than comparing.
bool same_bytes(const std::uint8_t* left, const std::uint8_t* right, std::size_t size) noexcept {
  if (size >= 8 && size <= 16) return same_ends<std::uint64_t>(left, right, size);
  if (size >= 4 && size < 8) return same_ends<std::uint32_t>(left, right, size);
  return std::memcmp(left, right, size) == 0;
}

}  // namespace

void key_shard::add(const key_batch& batch, std::span<const hashed_row> rows) {
  make_room_for(rows.size());
  const std::span<slot> table = slots();
  const std::size_t mask = table.size() - 1;
  const auto first_match = [&](std::uint32_t hash, std::size_t at) -> std::size_t {
    while (table[at & mask].hash != hash && table[at & mask].offset != 0) ++at;
    return at & mask;
  };
  // A look-up misses the cache twice, on its slot and on its entry. Both are fetched rows ahead.
  constexpr std::size_t lead = 16;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (at + (2 * lead) < rows.size())
      __builtin_prefetch(&table[rows[at + (2 * lead)].hash & mask]);
    if (at + lead < rows.size()) {
      const std::uint32_t hash = rows[at + lead].hash;
      const entry& likely = entry_at(table[first_match(hash, hash)].offset);
      __builtin_prefetch(&likely, 1);
      __builtin_prefetch(key_of(likely) + batch.keys[rows[at + lead].row].size());
    }
    const auto [hash, row] = rows[at];
    const key_view key = batch.keys[row];
    for (std::size_t index = first_match(hash, hash);; index = first_match(hash, index + 1)) {
      slot& found = table[index];
      if (found.offset == 0) {
        found = {.hash = hash, .offset = store(key, batch.count(row))};
        break;
      }
      entry& stored = entry_at(found.offset);
      if (stored.size == key.size() && same_bytes(key_of(stored), key.data(), key.size())) {
        stored.records += batch.count(row);
        break;
      }
    }
  }
}

std::uint32_t key_shard::store(key_view key, std::uint64_t records) {
  const std::size_t offset = used_;
  const std::size_t end = offset + units_for(key.size());
  if (end > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  if (end * unit > entries_.size()) entries_.grow(std::bit_ceil(end * unit));
  entry& stored = entry_at(offset);
  stored.records = records;
  stored.size = static_cast<std::uint32_t>(key.size());
  std::memcpy(entries_.data() + (offset * unit) + header_size, key.data(), key.size());
  used_ = end;
  ++size_;
  return static_cast<std::uint32_t>(offset);
}

void key_shard::make_room_for(std::size_t more_keys) {
  const std::size_t needed = 2 * (size_ + more_keys);
  if (needed <= slots().size()) return;
  page_buffer old(std::bit_ceil(needed) * sizeof(slot));
  old.swap(slots_);
  const std::span<slot> table = slots();
  const std::size_t mask = table.size() - 1;
  for (const slot& moved :
       std::span(reinterpret_cast<slot*>(old.data()), old.size() / sizeof(slot))) {
    if (moved.offset == 0) continue;
    std::size_t at = moved.hash & mask;
    while (table[at].offset != 0) at = (at + 1) & mask;
    table[at] = moved;
  }
}

key_table::key_table(unsigned threads) : shards_(std::min(64U, std::bit_ceil(4 * threads))) {}

void key_table::writer::add(const key_batch& batch) {
  const std::size_t shard_mask = rows_.size() - 1;
  for (std::uint32_t row = 0; row < batch.keys.size(); ++row) {
    const key_view key = batch.keys[row];
    records_ += batch.count(row);
    if (key.is_null()) {
      null_keys_ += batch.count(row);
      continue;
    }
    const std::uint64_t hash = xxh3(key.bytes());
    rows_[(hash >> 32U) & shard_mask].push_back({static_cast<std::uint32_t>(hash), row});
  }
  // The shards that are free first, and then wait for the others.
  for (const bool wait : {false, false, true}) {
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      if (rows_[index].empty()) continue;
      locked_shard& shard = table_->shards_[index];
      std::unique_lock lock(shard.mutex, std::try_to_lock);
      if (!lock && !wait) continue;
      if (!lock) lock.lock();
      shard.keys.add(batch, rows_[index]);
      rows_[index].clear();
    }
  }
}

}  // namespace keyway
