// These stubs are for processors other than x86-64. They are never called, but unoptimised builds
// link to them.
#include <cstdlib>

#include "hashing/vectors.hpp"

namespace keyway::vectors {

std::uint32_t crc32(byte_span, std::uint32_t) noexcept { std::abort(); }
std::uint64_t xxh3(const std::uint8_t*, std::size_t, std::uint64_t) noexcept { std::abort(); }
std::size_t masked_murmur2(std::span<const keyway_key>, std::uint32_t*) noexcept { std::abort(); }
std::size_t remainders(std::span<const std::uint32_t>, std::uint32_t, std::int32_t*) noexcept {
  std::abort();
}

}  // namespace keyway::vectors
