#include "placement/key_table.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "base/parallel.hpp"
#include "placement/key_bytes.hpp"

namespace keyway {

namespace {

constexpr unsigned most_shards = 64;

// With plain pointers in a local, the compiler knows that a store to a row cannot change them.
template <class Row>
std::array<Row*, most_shards> starts_of(std::vector<std::vector<Row>>& lists, std::size_t room) {
  std::array<Row*, most_shards> starts{};
  for (std::size_t index = 0; index < lists.size(); ++index) {
    if (lists[index].size() < room) lists[index].resize(room);
    starts[index] = lists[index].data();
  }
  return starts;
}

}  // namespace

key_table::key_table(unsigned threads, std::size_t budget, bool weighs_bytes)
    : packs_(!weighs_bytes) {
  const unsigned shards = std::min(most_shards, std::bit_ceil(4 * threads));
  for (unsigned shard = 0; shard < shards; ++shard)
    shards_.emplace_back(budget / shards, weighs_bytes);
}

void key_table::writer::add(const key_batch& batch) {
  if (!batch.counts.empty()) table_->packs_ = false;
  count(batch, table_->packs_);
  const std::uint64_t records = batch.counts.empty()
                                    ? batch.keys.size()
                                    : std::reduce(batch.counts.begin(), batch.counts.end());
  total_ +=
      {.records = records,
       .load = batch.bytes.empty() ? records : std::reduce(batch.bytes.begin(), batch.bytes.end())};
}

// The function is flattened so that the hash of a short key is inlined.
[[gnu::flatten]] void key_table::writer::count(const key_batch& batch, bool packs) {
  const std::size_t shard_mask = rows_.size() - 1;
  const std::span<const key_view> keys = batch.keys;
  auto ends = starts_of(rows_, keys.size());
  auto packed_ends = starts_of(packed_rows_, packs ? keys.size() : 0);
  // A store to a list waits for the last store to it, so it must not wait for a hash as well.
  std::array<packed_key, 128> staged;  // NOLINT(*-member-init): written before it is read
  std::array<std::uint8_t, 128> staged_shards{};
  for (std::size_t row = 0; row < keys.size();) {
    std::size_t size = 0;
    for (const std::size_t end = std::min(keys.size(), row + staged.size()); row < end; ++row) {
      const key_view key = keys[row];
      if (packs && packed_key::fits(key.size())) {
        const packed_key packed = packed_key::of(key);
        const std::uint64_t hash = packed.hash();
        staged[size] = packed.with_hash(hash);
        staged_shards[size++] = static_cast<std::uint8_t>(hash);
      } else if (!key.is_null()) {
        const std::uint64_t hash = table_hash(key);
        *ends[(hash >> 32U) & shard_mask]++ = {slot_hash(hash), static_cast<std::uint32_t>(row)};
      } else {
        keyless_ += {.records = batch.count(row),
                     .load = batch.bytes.empty() ? batch.count(row) : batch.bytes[row]};
      }
    }
    for (std::size_t at = 0; at < size; ++at)
      *packed_ends[staged_shards[at] & shard_mask]++ = staged[at];
  }
  // The first two passes take only shards that are free. The last pass waits for the rest.
  for (const bool wait : {false, false, true}) {
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const std::span rows(rows_[index].data(), ends[index]);
      const std::span packed(packed_rows_[index].data(), packed_ends[index]);
      if (rows.empty() && packed.empty()) continue;
      locked_shard& shard = table_->shards_[index];
      std::unique_lock lock(shard.mutex, std::try_to_lock);
      if (!lock && !wait) continue;
      if (!lock) lock.lock();
      if (!rows.empty()) shard.keys.add(batch, rows, on_evicted_);
      if (!packed.empty()) shard.packed.add(packed);
      if (!packed.empty() && !shard.packed.wants_more()) table_->packs_ = false;
      ends[index] = rows.data();
      packed_ends[index] = packed.data();
    }
  }
}

void key_table::finish(unsigned threads, const block_visitor& on_evicted) {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    for (std::size_t at = next++; at < shards_.size(); at = next++) {
      shards_[at].packed.finish();
      // Once packing has stopped, a key may be in a shard of each kind.
      if (!packs_) unpack(shards_[at].packed, std::bind_front(on_evicted, thread));
    }
  });
}

void key_table::unpack(packed_shard& packed, const key_sink& on_evicted) {
  writer mover(*this, on_evicted);
  key_batch batch;
  packed.for_each([&](std::span<const counted_key> block) {
    batch.clear();
    for (const counted_key& each : block) {
      batch.keys.push_back(each.key);
      batch.counts.push_back(each.size.records);
    }
    mover.add(batch);
  });
  packed.clear();
}

void key_table::for_each(const key_sink& visit) const {
  for (const locked_shard& shard : shards_) shard.for_each(visit);
}

void key_table::for_each_in_parallel(unsigned threads, const block_visitor& visit) const {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    for (std::size_t at = next++; at < shards_.size(); at = next++)
      shards_[at].for_each([&](std::span<const counted_key> block) { visit(thread, block); });
  });
}

std::optional<estimate> key_table::accuracy() const noexcept {
  estimate worst;
  for (const locked_shard& shard : shards_) {
    const estimate own = shard.keys.accuracy().value_or(estimate());
    worst.sampling_step = std::max(worst.sampling_step, own.sampling_step);
    worst.hot_load_error = std::max(worst.hot_load_error, own.hot_load_error);
  }
  return worst.sampling_step > 1 ? std::optional(worst) : std::nullopt;
}

}  // namespace keyway
