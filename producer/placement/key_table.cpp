#include "placement/key_table.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "base/parallel.hpp"
#include "placement/key_bytes.hpp"

namespace keyway {

constexpr unsigned most_shards = 64;

key_table::key_table(unsigned threads, std::size_t budget, bool weighs_bytes) {
  const unsigned shards = std::min(most_shards, std::bit_ceil(4 * threads));
  for (unsigned shard = 0; shard < shards; ++shard)
    shards_.emplace_back(budget / shards, weighs_bytes);
}

// The function is flattened so that the hash of a short key is inlined.
[[gnu::flatten]] void key_table::writer::add(const key_batch& batch) {
  const std::size_t shard_mask = rows_.size() - 1;
  // With locals and plain pointers, the compiler knows that a store to a row cannot change them.
  const std::span<const key_view> keys = batch.keys;
  std::array<hashed_row*, most_shards> ends{};
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    if (rows_[index].size() < keys.size()) rows_[index].resize(keys.size());
    ends[index] = rows_[index].data();
  }
  for (std::uint32_t row = 0; row < keys.size(); ++row) {
    if (keys[row].is_null()) [[unlikely]] {
      keyless_ += {.records = batch.count(row),
                   .load = batch.bytes.empty() ? batch.count(row) : batch.bytes[row]};
      continue;
    }
    const std::uint64_t hash = table_hash(keys[row]);
    *ends[(hash >> 32U) & shard_mask]++ = {slot_hash(hash), row};
  }
  const std::uint64_t records =
      batch.counts.empty() ? keys.size() : std::reduce(batch.counts.begin(), batch.counts.end());
  total_ +=
      {.records = records,
       .load = batch.bytes.empty() ? records : std::reduce(batch.bytes.begin(), batch.bytes.end())};
  // The first two passes take only shards that are free. The last pass waits for the rest.
  for (const bool wait : {false, false, true}) {
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      if (ends[index] == rows_[index].data()) continue;
      locked_shard& shard = table_->shards_[index];
      std::unique_lock lock(shard.mutex, std::try_to_lock);
      if (!lock && !wait) continue;
      if (!lock) lock.lock();
      shard.keys.add(batch, {rows_[index].data(), ends[index]}, on_evicted_);
      ends[index] = rows_[index].data();
    }
  }
}

void key_table::for_each(const key_sink& visit) const {
  for (const locked_shard& shard : shards_) shard.keys.for_each(visit);
}

void key_table::for_each_in_parallel(unsigned threads, const block_visitor& visit) const {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    for (std::size_t at = next++; at < shards_.size(); at = next++)
      shards_[at].keys.for_each([&](std::span<const counted_key> block) { visit(thread, block); });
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
