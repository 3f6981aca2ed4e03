#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "analysis/page_buffer.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// A row of a batch, with its key's hash.
struct hashed_row {
  std::uint32_t hash;
  std::uint32_t row;
};

// Exact record counts for the keys of one range of hashes.
class key_shard {
 public:
  void add(const key_batch& batch, std::span<const hashed_row> rows);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  // Calls visit(key, records) for each key. The keys live until the next add().
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t offset = first_offset; offset < used_;) {
      const entry& stored = entry_at(offset);
      visit(key_view(key_of(stored), stored.size), stored.records);
      offset += units_for(stored.size);
    }
  }

 private:
  struct slot {
    std::uint32_t hash;
    std::uint32_t offset;  // of its entry, in units; 0 if the slot is free
  };
  // The key's bytes follow `size`.
  struct entry {
    std::uint64_t records;
    std::uint32_t size;
  };
  static constexpr std::size_t unit = alignof(entry);
  static constexpr std::size_t header_size = offsetof(entry, size) + sizeof(entry::size);
  static constexpr std::size_t first_offset = 1;
  static constexpr std::size_t initial_bytes = 4096;

  static constexpr std::size_t units_for(std::size_t key_size) noexcept {
    return (header_size + key_size + unit - 1) / unit;
  }
  static const std::uint8_t* key_of(const entry& stored) noexcept {
    return reinterpret_cast<const std::uint8_t*>(&stored) + header_size;
  }
  [[nodiscard]] entry& entry_at(std::size_t offset) const noexcept {
    return *reinterpret_cast<entry*>(entries_.data() + (offset * unit));
  }
  [[nodiscard]] std::span<slot> slots() const noexcept {
    return {reinterpret_cast<slot*>(slots_.data()), slots_.size() / sizeof(slot)};
  }

  [[nodiscard]] std::uint32_t store(key_view key, std::uint64_t records);
  void make_room_for(std::size_t more_keys);

  page_buffer slots_{initial_bytes};
  page_buffer entries_{initial_bytes};
  std::size_t used_ = first_offset;
  std::size_t size_ = 0;
};

// Counts the records of each distinct key, from many threads, in one copy of each key.
class key_table {
 public:
  explicit key_table(unsigned threads);

  // One thread's way in.
  class writer {
   public:
    explicit writer(key_table& table) : table_(&table), rows_(table.shards_.size()) {}

    void add(const key_batch& batch);

    [[nodiscard]] std::uint64_t records() const noexcept { return records_; }
    [[nodiscard]] std::uint64_t null_keys() const noexcept { return null_keys_; }

   private:
    key_table* table_;
    std::vector<std::vector<hashed_row>> rows_;  // for each shard
    std::uint64_t records_ = 0;
    std::uint64_t null_keys_ = 0;
  };

  // For use once the writers are done.
  [[nodiscard]] std::size_t shard_count() const noexcept { return shards_.size(); }
  [[nodiscard]] const key_shard& shard(std::size_t index) const { return shards_[index].keys; }

 private:
  struct alignas(64) locked_shard {
    std::mutex mutex;
    key_shard keys;
  };

  std::vector<locked_shard> shards_;
};

}  // namespace keyway
