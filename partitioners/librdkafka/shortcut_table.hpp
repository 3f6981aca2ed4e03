// Finds the shortcut for a topic's keyed records in one look-up, with no lock and no write.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "hashing/split_mix.hpp"
#include "options/key_placers.hpp"

namespace keyway {

// A handle has one possible entry, and the first handle to take an entry keeps it.
// Threads: any, concurrently, except for clear().
class shortcut_table {
 public:
  // Returns null if the record must go the long way.
  [[nodiscard]] const key_shortcut* find(const void* handle, const void* key,
                                         std::size_t key_size) const noexcept {
    const entry& home = entries_[home_of(handle)];
    return home.handle.load(std::memory_order_acquire) == handle && key != nullptr && key_size > 0
               ? &home.shortcut
               : nullptr;
  }

  void offer(const void* handle, key_shortcut shortcut) noexcept {
    entry& home = entries_[home_of(handle)];
    if (home.is_taken.load(std::memory_order_relaxed) || home.is_taken.exchange(true)) return;
    home.shortcut = shortcut;
    home.handle.store(handle, std::memory_order_release);
  }

  void clear() noexcept {
    for (entry& each : entries_) {
      each.handle = nullptr;
      each.is_taken = false;
    }
  }

 private:
  static constexpr unsigned bits = 6;

  struct alignas(32) entry {
    std::atomic<const void*> handle = nullptr;
    key_shortcut shortcut{};
    std::atomic<bool> is_taken = false;
  };

  [[nodiscard]] static std::size_t home_of(const void* handle) noexcept {
    const auto address = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(handle));
    return (address * static_cast<std::uint32_t>(split_mix::increment >> 32U)) >> (32U - bits);
  }

  std::array<entry, 1U << bits> entries_{};
};

}  // namespace keyway
