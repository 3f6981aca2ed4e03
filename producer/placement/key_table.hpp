// Counts the records of each distinct key from many threads, and keeps one copy of each key.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <vector>

#include "placement/key_shard.hpp"

namespace keyway {

using block_visitor = std::function<void(unsigned thread, std::span<const counted_key>)>;

class key_table {
 public:
  key_table(unsigned threads, std::size_t budget, bool weighs_bytes);

  // Each thread adds keys through its own writer.
  class writer {
   public:
    // `on_evicted` gets the keys that no longer fit, on this thread.
    writer(key_table& table, key_sink on_evicted)
        : table_(&table), on_evicted_(std::move(on_evicted)), rows_(table.shards_.size()) {}

    void add(const key_batch& batch);

    [[nodiscard]] volume total() const noexcept { return total_; }
    [[nodiscard]] volume keyless() const noexcept { return keyless_; }

   private:
    key_table* table_;
    key_sink on_evicted_;
    std::vector<std::vector<hashed_row>> rows_;  // There is a list for each shard.
    volume total_;
    volume keyless_;
  };

  // Call these only after all writers have finished.
  void for_each(const key_sink& visit) const;
  void for_each_in_parallel(unsigned threads, const block_visitor& visit) const;
  [[nodiscard]] std::optional<estimate> accuracy() const noexcept;

 private:
  struct alignas(64) locked_shard {
    locked_shard(std::size_t budget, bool weighs_bytes) : keys(budget, weighs_bytes) {}

    std::mutex mutex;
    key_shard keys;
  };

  std::deque<locked_shard> shards_;
};

}  // namespace keyway
