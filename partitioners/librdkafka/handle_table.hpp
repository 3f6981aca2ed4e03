// Maps librdkafka's handles to values, with look-ups that need no lock and write nothing.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "hashing/split_mix.hpp"

namespace keyway {

// Entries are never removed. A handle is not stored if all of its few possible slots are in use,
// which starts to happen at about a thousand entries.
template <class Value>
class handle_table {
 public:
  // Threads: any, concurrently.
  [[nodiscard]] Value* find(const void* handle) const noexcept {
    const std::size_t at = place_of(handle);
    // The slot may just have gone to another handle.
    return at < slots_.size() && slots_[at].handle.load(std::memory_order_acquire) == handle
               ? slots_[at].value.load(std::memory_order_acquire)
               : nullptr;
  }

  // Threads: one at a time.
  void set(const void* handle, Value* value) noexcept {
    const std::size_t at = place_of(handle);
    if (at == slots_.size()) return;
    slots_[at].value.store(value, std::memory_order_release);
    slots_[at].handle.store(handle, std::memory_order_release);
  }

 private:
  struct slot {
    std::atomic<const void*> handle = nullptr;
    std::atomic<Value*> value = nullptr;
  };

  [[nodiscard]] static std::size_t home_of(const void* handle) noexcept {
    return (reinterpret_cast<std::uintptr_t>(handle) * split_mix::increment) >> 53U;
  }

  // Returns the handle's slot, or else a free slot, or else the table's size.
  [[nodiscard]] std::size_t place_of(const void* handle) const noexcept {
    constexpr std::size_t most_probes = 16;
    for (std::size_t probe = 0; probe < most_probes; ++probe) {
      const std::size_t at = (home_of(handle) + probe) % slots_.size();
      const void* there = slots_[at].handle.load(std::memory_order_relaxed);
      if (there == handle || there == nullptr) return at;
    }
    return slots_.size();
  }

  std::array<slot, 2048> slots_{};
};

}  // namespace keyway
