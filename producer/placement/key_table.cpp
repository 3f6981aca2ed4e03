#include "placement/key_table.hpp"

#include <algorithm>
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

void key_table::unpack(const key_sink& on_evicted) {
  key_writer mover(*this, on_evicted);
  key_batch batch;
  const auto move_out = [&]<class Key>(packed_shard<Key>& packed, std::mutex& mutex) {
    packed_shard<Key> taken;
    {
      const std::lock_guard lock(mutex);
      taken.swap(packed);
    }
    taken.finish();
    taken.for_each([&](std::span<const counted_key> block) {
      batch.clear();
      for (const counted_key& each : block) {
        batch.keys.push_back(each.key);
        batch.counts.push_back(each.size.records);
      }
      mover.add(batch);
    });
  };
  for (locked_shard& shard : shards_) {
    move_out(shard.narrow, shard.mutex);
    move_out(shard.wide, shard.mutex);
  }
}

void key_table::finish(unsigned threads, const block_visitor& on_evicted) {
  // Rows that were waiting when packing stopped have been packed since.
  if (!packs_) {
    has_unpacked_ = true;
    unpack(std::bind_front(on_evicted, 0U));
    return;
  }
  share_out(threads, shards_.size(), [&](unsigned /*thread*/, std::size_t at) {
    shards_[at].narrow.finish();
    shards_[at].wide.finish();
  });
}

void key_table::for_each(const key_sink& visit) const {
  for (const locked_shard& shard : shards_) shard.for_each(visit);
}

void key_table::for_each_in_parallel(unsigned threads, const block_visitor& visit) const {
  share_out(threads, shards_.size(), [&](unsigned thread, std::size_t at) {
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
