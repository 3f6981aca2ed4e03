// Sorts one thread's keys into the shards of a key_table.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "placement/key_table.hpp"

namespace keyway {

class key_writer {
 public:
  // `on_evicted` gets the keys that no longer fit, on this thread.
  key_writer(key_table& table, key_sink on_evicted);

  void add(const key_batch& batch);

  // Call it after the last batch, because packed rows wait for more to join them.
  void flush();

  [[nodiscard]] volume total() const noexcept { return total_; }
  [[nodiscard]] volume keyless() const noexcept { return keyless_; }

 private:
  // These are the rows that wait for each shard.
  template <class Row>
  struct queues {
    // Lets each queue take `more` rows.
    void make_room(std::size_t shards, std::size_t more);

    std::array<Row*, key_table::most_shards> ends{};
    std::array<std::vector<Row>, key_table::most_shards> rooms;
  };

  // Queues the keys from `first` on that can be packed, and lists the other rows in `unpacked_`.
  [[gnu::noinline]] void pack(std::span<const key_view> keys, std::size_t first);
  // Queues the rows in `unpacked_`.
  [[gnu::noinline]] void hash(const key_batch& batch);

  // Calls count(index, shard, rows) under the shard's lock, for each queue that has rows.
  template <class Row, class Count>
  void empty(queues<Row>& all, Count count);

  key_table* table_;
  key_sink on_evicted_;
  std::size_t shards_;
  queues<narrow_key> narrow_;
  queues<wide_key> wide_;
  std::size_t packed_rows_ = 0;
  std::vector<std::uint32_t> unpacked_;
  queues<hashed_row> hashed_;
  std::array<line_fetcher, key_table::most_shards> buckets_;
  volume total_;
  volume keyless_;
};

}  // namespace keyway
