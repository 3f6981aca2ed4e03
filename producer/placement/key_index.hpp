// Numbers distinct keys from 0, for work that follows each record.
#pragma once

#include <algorithm>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <limits>
#include <memory_resource>

#include "base/page_buffer.hpp"
#include "placement/key_bytes.hpp"
#include "placement/placement.hpp"

namespace keyway {

using key_id = std::uint32_t;
inline constexpr key_id null_key_id = std::numeric_limits<key_id>::max();

class key_index {
 public:
  key_index() = default;
  key_index(const key_index&) = delete;
  key_index& operator=(const key_index&) = delete;

  // A look-up misses the cache three times. A caller with many keys overlaps those misses, by
  // taking each of the steps below for a key some time before the next step.
  struct lookup {
    key_view key;
    std::uint32_t hash;
    key_id guess = 0;  // This is probably the key's id, if the index has the key.
  };
  [[nodiscard]] lookup fetch_slot(key_view key) const noexcept {
    const std::uint32_t hash = slot_hash(table_hash(key));
    __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]);
    __builtin_prefetch(&slots_[(hash + 2) & (slots_.size() - 1)]);
    return {.key = key, .hash = hash};
  }
  // These two need an index that is not empty.
  void fetch_entry(lookup& wanted) const noexcept {
    const auto id_at = [&](std::size_t further) {
      const slot tried = slots_[(wanted.hash + further) & (slots_.size() - 1)];
      return tried.id & (0U - static_cast<key_id>(tried.hash == wanted.hash));
    };
    wanted.guess = std::max({id_at(0), id_at(1), id_at(2)});
    __builtin_prefetch(&entries_[wanted.guess].key);
    __builtin_prefetch(&entries_[wanted.guess].records);
  }
  void fetch_text(const lookup& wanted) const noexcept {
    const key_view text = entries_[wanted.guess].key;
    __builtin_prefetch(text.data());
    __builtin_prefetch(text.data() + text.size());
  }

  key_id add(const lookup& wanted, std::uint64_t records);
  key_id add(key_view key, std::uint64_t records) {
    return add({.key = key, .hash = key.is_null() ? 0 : slot_hash(table_hash(key))}, records);
  }

  // Returns null_key_id for a key that was never added.
  [[nodiscard]] key_id find(key_view key) const;
  // The bytes stay valid as long as the index.
  [[nodiscard]] key_view key(key_id id) const {
    return id == null_key_id ? key_view() : entries_[id].key;
  }
  [[nodiscard]] std::uint64_t records(key_id id) const { return entries_[id].records; }
  [[nodiscard]] key_id size() const noexcept { return static_cast<key_id>(entries_.size()); }

  // This is an estimate, with room for the tables to double.
  [[nodiscard]] std::size_t bytes_used() const noexcept {
    return key_bytes_ + (128 * entries_.size());
  }

  [[nodiscard]] stream_summary summary() const;

 private:
  struct entry {
    key_view key;
    std::uint64_t records;
  };
  struct slot {
    std::uint32_t hash;  // It is 0 if the slot is free.
    key_id id;
  };

  // Returns the position of the key's slot, or else of the free slot that it would take.
  [[nodiscard]] std::size_t position_of(key_view key, std::uint32_t hash) const noexcept;
  void double_slots();

  std::pmr::monotonic_buffer_resource texts_{&huge_pages()};
  large_vector<entry> entries_;
  large_vector<slot> slots_ = large_vector<slot>(16);  // At most half of them are in use.
  std::uint64_t null_keys_ = 0;
  std::size_t key_bytes_ = 0;
};

}  // namespace keyway
