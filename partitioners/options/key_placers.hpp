// Lets the adapter call one of keyway's own partitioners with a single jump. It is private to a
// library, and no part of the C ABI.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace keyway {

// The key is neither null nor empty. The result is below the count, or else equals it to fail the
// record.
using key_placer = std::int32_t (*)(const void* self, const std::uint8_t* key, std::size_t size,
                                    std::int32_t count) noexcept;

// Each short size may have code of its own, without branches. On a short key, a few taken branches
// would cost as much as the hashing.
struct key_placers {
  static constexpr std::size_t longest_short = 16;

  [[nodiscard]] static constexpr key_placers all(key_placer one) noexcept {
    key_placers placers{};
    placers.by_size.fill(one);
    return placers;
  }

  [[nodiscard]] key_placer for_size(std::size_t size) const noexcept {
    return by_size[std::min(size - 1, longest_short)];
  }

  std::array<key_placer, longest_short + 1> by_size;  // The last is for all longer keys.
};

struct key_shortcut {
  // The key is neither null nor empty.
  [[nodiscard]] std::int32_t place(const void* key, std::size_t size,
                                   std::int32_t count) const noexcept {
    return placers->for_size(size)(self, static_cast<const std::uint8_t*>(key), size, count);
  }

  const key_placers* placers;  // It is null if there is no shortcut.
  const void* self;
};

// Returns what places an instance's keys as its partition() does. It is null in a library that
// does not define it.
[[gnu::weak, gnu::visibility("hidden")]] key_shortcut shortcut_of(const void* instance) noexcept;

}  // namespace keyway
