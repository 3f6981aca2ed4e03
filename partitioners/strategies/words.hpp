// Turns keys into words (hashes) and words into partitions, for several mappings.
#pragma once

#include <keyway/partitioner.hpp>

#include "hashing/crc32.hpp"
#include "hashing/divisor.hpp"
#include "hashing/fnv1a.hpp"
#include "hashing/murmur2.hpp"
#include "hashing/vectors.hpp"
#include "strategies/sign.hpp"

namespace keyway {

template <class Word>
[[nodiscard]] std::int32_t modulo(Word word, partition_count count) noexcept {
  return static_cast<std::int32_t>(divisor(count.unsigned_value()).remainder_of(word));
}

inline void modulo(std::span<const std::uint32_t> words, partition_count count,
                   std::int32_t* partitions) noexcept {
  const divisor by(count.unsigned_value());
  std::size_t at =
      uses_vectors ? vectors::remainders(words, count.unsigned_value(), partitions) : 0;
  for (; at < words.size(); ++at)
    partitions[at] = static_cast<std::int32_t>(by.remainder_of(words[at]));
}

// Computes the same words as the Java client.
inline void murmur2_words(std::span<const keyway_key> keys, std::uint32_t* words) noexcept {
  for (std::size_t at = uses_vectors ? vectors::masked_murmur2(keys, words) : 0; at < keys.size();
       ++at)
    words[at] = sign_masked(murmur2({keys[at].data, keys[at].size}));
}

using word_function = std::uint32_t (*)(byte_span) noexcept;

// Returns the function that gives elastic its words. `name` is murmur2, crc32 or fnv1a.
[[nodiscard]] inline word_function elastic_word_function(std::string_view name) noexcept {
  if (name == "crc32") return [](byte_span key) noexcept { return crc32(key); };
  if (name == "fnv1a") return [](byte_span key) noexcept { return magnitude(fnv1a(key)); };
  return [](byte_span key) noexcept { return sign_masked(murmur2(key)); };
}

}  // namespace keyway
