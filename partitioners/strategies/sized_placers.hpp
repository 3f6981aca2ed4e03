// Compiles one way of placing a key for each short size, and for both kinds of processor.
#pragma once

#include <keyway/partitioner.hpp>
#include <utility>

#include "hashing/vectors.hpp"
#include "options/key_placers.hpp"

namespace keyway {

// `Way` has `template <bool Vectors> static std::int32_t place(const Self&, byte_span,
// partition_count)`. `Vectors` is true only in code that is compiled for KEYWAY_TUNED.
template <class Self, class Way>
class sized_placers {
 public:
  [[nodiscard]] static const key_placers& get() noexcept {
    static constexpr key_placers plain = key_placers::all(place_plainly);
    static constexpr auto tuned = []<std::size_t... Below>(std::index_sequence<Below...>) {
      return key_placers{{place_short<Below + 1>..., place_long}};
    }(std::make_index_sequence<key_placers::longest_short>());
    return uses_vectors ? tuned : plain;
  }

 private:
  static std::int32_t place_plainly(const void* self, const std::uint8_t* key, std::size_t size,
                                    std::int32_t count) noexcept {
    return Way::template place<false>(*static_cast<const Self*>(self), {key, size},
                                      partition_count(count));
  }

  template <std::size_t Size>
  KEYWAY_TUNED [[gnu::flatten, gnu::aligned(64)]] static std::int32_t place_short(
      const void* self, const std::uint8_t* key, std::size_t /*size*/,
      std::int32_t count) noexcept {
    return Way::template place<(Size >= 12)>(*static_cast<const Self*>(self), {key, Size},
                                             partition_count(count));
  }

  KEYWAY_TUNED [[gnu::flatten, gnu::aligned(64)]] static std::int32_t place_long(
      const void* self, const std::uint8_t* key, std::size_t size, std::int32_t count) noexcept {
    if (size <= key_placers::longest_short) __builtin_unreachable();
    return Way::template place<true>(*static_cast<const Self*>(self), {key, size},
                                     partition_count(count));
  }
};

}  // namespace keyway
