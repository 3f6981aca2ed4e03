// Computes the faulty MurmurHash2 of kafkajs 1.x.
#pragma once

#include <cstdint>

#include "hashing/bytes.hpp"
#include "hashing/murmur2.hpp"

namespace keyway {

// kafkajs 1.x multiplies in doubles, which lose the low bits of large products,
// and mixes a short last block twice: as a zero-padded block, then as the tail.
[[nodiscard]] std::uint32_t kafkajs_legacy_murmur2(
    byte_span key, std::uint32_t seed = kafka_murmur2_seed) noexcept;

}  // namespace keyway
