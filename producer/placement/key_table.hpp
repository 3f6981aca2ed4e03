// Counts the records of each distinct key from many threads, and keeps one copy of each key.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>

#include "placement/key_shard.hpp"
#include "placement/packed_shard.hpp"

namespace keyway {

using block_visitor = std::function<void(unsigned thread, std::span<const counted_key>)>;

// Short keys and UUIDs go to packed shards, which are faster, for as long as those can count them
// all. They cannot weigh a record or evict a key.
class key_table {
 public:
  static constexpr unsigned most_shards = 64;

  key_table(unsigned threads, std::size_t budget, bool weighs_bytes);

  // Call it once, after every key_writer has flushed. It may evict more keys.
  void finish(unsigned threads, const block_visitor& on_evicted);

  // Call these only after finish().
  void for_each(const key_sink& visit) const;
  void for_each_in_parallel(unsigned threads, const block_visitor& visit) const;
  [[nodiscard]] std::optional<estimate> accuracy() const noexcept;

 private:
  friend class key_writer;

  struct alignas(64) locked_shard {
    locked_shard(std::size_t budget, bool weighs_bytes)
        : packed_budget(budget / 4), keys(budget - packed_budget, weighs_bytes) {}

    [[nodiscard]] bool can_pack_more() const noexcept {
      return narrow.bytes_soon() + wide.bytes_soon() <= packed_budget;
    }

    void for_each(const key_sink& visit) const {
      keys.for_each(visit);
      narrow.for_each(visit);
      wide.for_each(visit);
    }

    std::mutex mutex;
    std::size_t packed_budget;
    key_shard keys;
    packed_shard<narrow_key> narrow;
    packed_shard<wide_key> wide;
  };

  template <class Key>
  void finish(packed_shard<Key>& packed, const key_sink& on_evicted);

  std::deque<locked_shard> shards_;
  std::atomic<bool> packs_;
};

}  // namespace keyway
