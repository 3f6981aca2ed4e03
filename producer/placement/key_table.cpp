#include "placement/key_table.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/parallel.hpp"
#include "placement/key_writer.hpp"

namespace keyway {

key_table::key_table(unsigned threads, std::size_t budget, bool weighs_bytes)
    : packs_(!weighs_bytes) {
  const unsigned shards = std::min(most_shards, std::bit_ceil(4 * threads));
  for (unsigned shard = 0; shard < shards; ++shard)
    shards_.emplace_back(budget / shards, weighs_bytes);
}

template <class Key>
void key_table::finish(packed_shard<Key>& packed, const key_sink& on_evicted) {
  packed.finish();
  if (packs_) return;
  // Once packing has stopped, a key may also be in a key_shard.
  key_writer mover(*this, on_evicted);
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

void key_table::finish(unsigned threads, const block_visitor& on_evicted) {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& /*unused*/) {
    const key_sink sink = std::bind_front(on_evicted, thread);
    for (std::size_t at = next++; at < shards_.size(); at = next++) {
      finish(shards_[at].narrow, sink);
      finish(shards_[at].wide, sink);
    }
  });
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
