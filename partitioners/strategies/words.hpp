// Turns keys into words (hashes) and words into partitions, for several mappings.
#pragma once

#include <keyway/partitioner.hpp>

#include "hashing/divisor.hpp"
#include "hashing/murmur2.hpp"
#include "hashing/vectors.hpp"
#include "strategies/sign.hpp"

namespace keyway {

template <class Word>
[[nodiscard]] std::int32_t modulo(Word word, partition_count count) noexcept {
  return static_cast<std::int32_t>(divisor(count.unsigned_value()).remainder_of(word));
}

// Computes Java's Math.floorMod(hash, n), for the bits of a signed hash.
[[nodiscard]] inline std::int32_t floor_modulo(std::uint32_t word, partition_count count) noexcept {
  const std::int32_t remainder = static_cast<std::int32_t>(word) % count.value();
  return remainder < 0 ? remainder + count.value() : remainder;
}

inline void modulo(std::span<const std::uint32_t> words, partition_count count,
                   std::int32_t* partitions) noexcept {
  const divisor by(count.unsigned_value());
  std::size_t at =
      uses_vectors ? vectors::remainders(words, count.unsigned_value(), partitions) : 0;
  for (; at < words.size(); ++at)
    partitions[at] = static_cast<std::int32_t>(by.remainder_of(words[at]));
}

// Computes the same word as the Java client.
template <bool Vectors>
[[nodiscard]] std::uint32_t murmur2_word(byte_span key) noexcept {
  return sign_masked(murmur2_with<Vectors>(key, kafka_murmur2_seed));
}

// This is a way for sized_placers.
struct murmur2_way {
  template <bool Vectors>
  static std::int32_t place(const auto& /*self*/, byte_span key, partition_count count) noexcept {
    return modulo(murmur2_word<Vectors>(key), count);
  }
};

inline void murmur2_words(std::span<const keyway_key> keys, std::uint32_t* words) noexcept {
  for (std::size_t at = uses_vectors ? vectors::masked_murmur2(keys, words) : 0; at < keys.size();
       ++at)
    words[at] = murmur2_word<false>({keys[at].data, keys[at].size});
}

}  // namespace keyway
