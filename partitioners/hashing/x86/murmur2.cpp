#include "hashing/murmur2.hpp"

#include <immintrin.h>

#include <algorithm>
#include <array>

#include "hashing/vectors.hpp"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace keyway::vectors {
namespace {

using lanes = std::uint32_t __attribute__((vector_size(32)));

KEYWAY_TUNED lanes mixed(lanes blocks) noexcept {
  blocks *= murmur2_multiplier;
  return (blocks ^ (blocks >> 24U)) * murmur2_multiplier;
}

// Loads up to four whole blocks of a key from `start` on. A masked load reads no other bytes, but
// under QEMU it faults if the masked bytes are on an unmapped page. So no load crosses a page
// boundary.
KEYWAY_TUNED __m128i blocks_from(const keyway_key& key, std::size_t start) noexcept {
  constexpr std::size_t page = 4096;
  const std::size_t from = std::min(start, key.size);
  if ((reinterpret_cast<std::uintptr_t>(key.data + from) + 15) % page < 16) [[unlikely]] {
    __m128i copied = _mm_setzero_si128();
    if (from < key.size)
      std::memcpy(&copied, key.data + from, std::min(key.size - from, sizeof copied));
    return copied;
  }
  const __m128i ends =
      _mm_add_epi32(_mm_set1_epi32(static_cast<int>(start)), _mm_setr_epi32(3, 7, 11, 15));
  const __m128i wanted = _mm_cmpgt_epi32(_mm_set1_epi32(static_cast<int>(key.size)), ends);
  return _mm_maskload_epi32(reinterpret_cast<const int*>(key.data + from), wanted);
}

// The next four blocks of eight keys, with a key in each lane.
template <bool AreWhole>
KEYWAY_TUNED std::array<lanes, 4> next_blocks(const keyway_key* keys, std::size_t start) noexcept {
  std::array<lanes, 4> rows{};
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if constexpr (AreWhole) {
      rows[at] =
          lanes(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(keys[at + 4].data + start),
                                    reinterpret_cast<const __m128i*>(keys[at].data + start)));
    } else {
      rows[at] =
          lanes(_mm256_set_m128i(blocks_from(keys[at + 4], start), blocks_from(keys[at], start)));
    }
  }
  const __m256i early_01 = _mm256_unpacklo_epi32(__m256i(rows[0]), __m256i(rows[1]));
  const __m256i early_23 = _mm256_unpacklo_epi32(__m256i(rows[2]), __m256i(rows[3]));
  const __m256i late_01 = _mm256_unpackhi_epi32(__m256i(rows[0]), __m256i(rows[1]));
  const __m256i late_23 = _mm256_unpackhi_epi32(__m256i(rows[2]), __m256i(rows[3]));
  return {lanes(_mm256_unpacklo_epi64(early_01, early_23)),
          lanes(_mm256_unpackhi_epi64(early_01, early_23)),
          lanes(_mm256_unpacklo_epi64(late_01, late_23)),
          lanes(_mm256_unpackhi_epi64(late_01, late_23))};
}

// Does the same for two blocks, which every key must have.
KEYWAY_TUNED std::array<lanes, 2> next_two_blocks(const keyway_key* keys,
                                                  std::size_t start) noexcept {
  using wide_lanes = std::uint64_t __attribute__((vector_size(32)));
  const auto pair_of = [&](int at) {
    std::uint64_t pair = 0;
    std::memcpy(&pair, keys[at].data + start, sizeof pair);
    return pair;
  };
  const auto first = __m256(wide_lanes{pair_of(0), pair_of(1), pair_of(4), pair_of(5)});
  const auto second = __m256(wide_lanes{pair_of(2), pair_of(3), pair_of(6), pair_of(7)});
  return {lanes(_mm256_shuffle_ps(first, second, 0x88)),
          lanes(_mm256_shuffle_ps(first, second, 0xdd))};
}

// The block that starts `place(key)` bytes into each key.
template <class Place>
KEYWAY_TUNED lanes one_block(const keyway_key* keys, const Place& place) noexcept {
  const auto of = [&](int at) { return load_little32(keys[at].data + place(keys[at])); };
  return lanes{of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)};
}

KEYWAY_TUNED bool is_any(lanes tested) noexcept {
  return _mm256_testz_si256(__m256i(tested), __m256i(tested)) == 0;
}

// The bytes after each key's last whole block.
KEYWAY_TUNED lanes tails_of(const keyway_key* keys, lanes sizes) noexcept {
  lanes tails{};
  if (is_any(lanes(sizes < 4))) {
    for (int at = 0; at < 8; ++at)
      tails[at] = keys[at].size % 4 == 0 ? 0 : murmur2_tail({keys[at].data, keys[at].size});
    return tails;
  }
  tails = one_block(keys, [](const keyway_key& key) { return key.size - 4; });
  return lanes(_mm256_srlv_epi32(__m256i(tails), __m256i(32 - (8 * (sizes & 3U)))));
}

KEYWAY_TUNED lanes murmur2_of_eight(const keyway_key* keys, lanes sizes) noexcept {
  lanes hashes = sizes ^ kafka_murmur2_seed;
  std::uint32_t start = 0;
  for (; !is_any(lanes(sizes < start + 16)); start += 16) {
    for (const lanes blocks : next_blocks<true>(keys, start))
      hashes = (hashes * murmur2_multiplier) ^ mixed(blocks);
  }
  if (!is_any(lanes(sizes < start + 8))) {
    for (const lanes blocks : next_two_blocks(keys, start))
      hashes = (hashes * murmur2_multiplier) ^ mixed(blocks);
    start += 8;
  }
  if (!is_any(lanes(sizes < start + 4))) {
    hashes = (hashes * murmur2_multiplier) ^
             mixed(one_block(keys, [start](const keyway_key&) { return start; }));
    start += 4;
  }
  // Masked loads cost more, so they are left for keys of unequal sizes.
  while (is_any(lanes(sizes >= start + 4))) {
    for (const lanes blocks : next_blocks<false>(keys, start)) {
      start += 4;
      hashes = sizes >= start ? (hashes * murmur2_multiplier) ^ mixed(blocks) : hashes;
    }
  }
  if (is_any(sizes & 3U))
    hashes = (sizes & 3U) != 0 ? (hashes ^ tails_of(keys, sizes)) * murmur2_multiplier : hashes;
  hashes = (hashes ^ (hashes >> 13U)) * murmur2_multiplier;
  return hashes ^ (hashes >> 15U);
}

KEYWAY_TUNED [[gnu::flatten]] std::size_t murmur2_by_eights(std::span<const keyway_key> keys,
                                                            std::uint32_t* words) noexcept {
  constexpr std::size_t longest = 1U << 30U;  // for sizes in signed lanes
  std::size_t done = 0;
  for (; done + 8 <= keys.size(); done += 8) {
    const keyway_key* group = &keys[done];
    const auto* pairs = reinterpret_cast<const __m256i*>(group);
    // A key is a pointer and a size, so the sizes are every second 64 bits.
    const __m256i first =
        _mm256_unpackhi_epi64(_mm256_loadu_si256(pairs), _mm256_loadu_si256(pairs + 1));
    const __m256i second =
        _mm256_unpackhi_epi64(_mm256_loadu_si256(pairs + 2), _mm256_loadu_si256(pairs + 3));
    if (is_any(lanes((first | second) & -static_cast<long long>(longest)))) break;
    const __m256i sizes = _mm256_permutevar8x32_epi32(first | _mm256_slli_epi64(second, 32),
                                                      _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7));
    const lanes masked = murmur2_of_eight(group, lanes(sizes)) & 0x7fffffffU;
    std::memcpy(words + done, &masked, sizeof masked);
  }
  return done;
}

}  // namespace

std::size_t masked_murmur2(std::span<const keyway_key> keys, std::uint32_t* words) noexcept {
  return murmur2_by_eights(keys, words);
}

}  // namespace keyway::vectors
// NOLINTEND(portability-simd-intrinsics)
