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
    locked_shard(std::size_t bytes, bool weighs_bytes) : budget(bytes), keys(bytes, weighs_bytes) {}

    // The rest of the budget is room for the packed keys to move into `keys`.
    [[nodiscard]] bool can_pack_more() const noexcept {
      return keys.bytes_used() + narrow.bytes_soon() + wide.bytes_soon() <= budget / 4;
    }

    void for_each(const key_sink& visit) const {
      keys.for_each(visit);
      narrow.for_each(visit);
      wide.for_each(visit);
    }

    std::mutex mutex;
    std::size_t budget;
    key_shard keys;
    packed_shard<narrow_key> narrow;
    packed_shard<wide_key> wide;
  };

  // Moves the packed keys into the shards that can weigh and evict them.
  void unpack(const key_sink& on_evicted);

  std::deque<locked_shard> shards_;
  std::atomic<bool> packs_;
  std::atomic<bool> has_unpacked_ = false;
};

}  // namespace keyway
