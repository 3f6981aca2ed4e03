#include "hashing/kafkajs_legacy.hpp"

#include <cstddef>

namespace keyway {
namespace {

// JavaScript's `(value * multiplier) | 0`. The product fits 63 bits, so only the rounding is lost.
std::uint32_t multiply_as_double(std::uint32_t value) noexcept {
  const std::int64_t exact = std::int64_t{static_cast<std::int32_t>(value)} * murmur2_multiplier;
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(static_cast<double>(exact)));
}

std::uint32_t mix_block(std::uint32_t hash, std::uint32_t block) noexcept {
  block = multiply_as_double(block);
  block = multiply_as_double(block ^ (block >> 24U));
  return multiply_as_double(hash) ^ block;
}

}  // namespace

std::uint32_t kafkajs_legacy_murmur2(byte_span key, std::uint32_t seed) noexcept {
  std::uint32_t hash = seed ^ static_cast<std::uint32_t>(key.size());
  for (; key.size() >= 4; key = key.subspan(4)) {
    hash = mix_block(hash, load_little32(key.data()));
  }
  if (!key.empty()) {
    std::uint32_t tail = 0;
    for (std::size_t i = 0; i < key.size(); ++i) tail |= std::uint32_t{key[i]} << (8 * i);
    hash = multiply_as_double(mix_block(hash, tail) ^ tail);
  }
  hash = multiply_as_double(hash ^ (hash >> 13U));
  return hash ^ (hash >> 15U);
}

}  // namespace keyway
