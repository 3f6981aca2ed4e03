// Counts the records of the keys in one range of hashes, within a memory budget.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/page_buffer.hpp"
#include "keys/key_source.hpp"
#include "placement/key_blocks.hpp"

namespace keyway {

// `row` indexes a batch, and `hash` is the slot_hash() of its key.
struct hashed_row {
  std::uint32_t hash;
  std::uint32_t row;
};

// When a shard exceeds its budget, it keeps the heaviest keys and a sample that is chosen by hash.
// It evicts the other keys with their counts so far. No record is lost or counted twice. Sampled
// keys are never evicted, so they represent all keys without bias.
class key_shard {
 public:
  key_shard(std::size_t budget, bool weighs_bytes) : budget_(budget), weighs_bytes_(weighs_bytes) {}

  [[gnu::noinline]] void add(const key_batch& batch, std::span<const hashed_row> rows,
                             const key_sink& on_evicted);

  [[nodiscard]] std::size_t bytes_used() const noexcept { return buckets_.size() + (used_ * unit); }

  // It takes a row's hash.
  [[nodiscard]] line_fetcher bucket_fetcher() const noexcept { return line_fetcher(buckets_); }

  // Visits the keys in blocks. They stay valid until the next add().
  void for_each(const key_sink& visit) const;

  // The result is empty if no key was ever evicted.
  [[nodiscard]] std::optional<estimate> accuracy() const noexcept;

 private:
  // A bucket is one cache line, and fills from its first slot. If a key's bucket is full, the key
  // goes to the next bucket.
  struct bucket {
    static constexpr std::size_t slots = 8;

    // Returns a bit for each slot that has this hash. A free slot has the hash 0.
    [[nodiscard]] unsigned slots_with(std::uint32_t hash) const noexcept;

    std::array<std::uint32_t, slots> hashes;
    std::array<std::uint32_t, slots> offsets;  // These locate the entries, in units.
  };
  // The key's bytes follow `size`. If bytes are weighed, one more unit holds their total.
  struct entry {
    std::uint64_t records;
    std::uint32_t size;
  };
  static constexpr std::size_t unit = alignof(entry);
  static constexpr std::size_t header_size = offsetof(entry, size) + sizeof(entry::size);
  static constexpr std::size_t first_offset = 1;
  static constexpr std::size_t initial_bytes = 4096;

  [[nodiscard]] std::size_t units_for(std::size_t key_size) const noexcept {
    return ((header_size + key_size + unit - 1) / unit) + (weighs_bytes_ ? 1 : 0);
  }
  static key_view key_of(const entry& stored) noexcept {
    return {reinterpret_cast<const std::uint8_t*>(&stored) + header_size, stored.size};
  }
  [[nodiscard]] entry& entry_at(std::size_t offset) const noexcept {
    return *reinterpret_cast<entry*>(entries_.data() + (offset * unit));
  }
  [[nodiscard]] std::uint64_t& load_of(entry& stored) const noexcept {
    return (&stored.records)[weighs_bytes_ ? units_for(stored.size) - 1 : 0];
  }
  [[nodiscard]] std::span<bucket> buckets() const noexcept {
    return {reinterpret_cast<bucket*>(buckets_.data()), buckets_.size() / sizeof(bucket)};
  }

  // `visit` may move the entry that it is given to a lower offset.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (std::size_t offset = first_offset; offset < used_;) {
      entry& stored = entry_at(offset);
      offset += units_for(stored.size);
      visit(stored);
    }
  }

  template <class Add>
  void count_rows(std::span<const key_view> keys, std::span<const hashed_row> rows, Add add_to);
  [[nodiscard, gnu::noinline]] entry& find_or_store(key_view key, std::uint32_t hash);
  void insert_slot(std::uint32_t hash, std::size_t offset) noexcept;
  [[gnu::noinline]] void make_room_for(std::size_t more_keys, const key_sink& on_evicted);
  [[nodiscard]] bool is_sampled(const entry& stored) const noexcept;
  [[nodiscard]] std::uint64_t choose_survivors();
  void evict(const key_sink& on_evicted);

  std::size_t budget_;
  bool weighs_bytes_;
  page_buffer buckets_{initial_bytes};
  page_buffer entries_{initial_bytes};
  std::size_t used_ = first_offset;
  std::size_t size_ = 0;
  int sample_level_ = 0;  // One key in 2^level is sampled.
  std::uint64_t evicted_load_bound_ = 0;
};

}  // namespace keyway
