// Compiled for AVX2, so it must use no inline function that another file has too.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>
#include <cstdint>

namespace keyway::vectors {

std::uint64_t xxh3(const std::uint8_t* key, std::size_t size, std::uint64_t seed) noexcept {
  return seed == 0 ? XXH3_64bits(key, size) : XXH3_64bits_withSeed(key, size, seed);
}

}  // namespace keyway::vectors
