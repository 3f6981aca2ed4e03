// Gopal and others, "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ Instruction"
// (2009). All polynomials are bit-reflected, as the CRC is.
#include <immintrin.h>

#include <array>

#include "hashing/vectors.hpp"

// For use only if has_wide_multiply.
#define KEYWAY_WIDE [[gnu::target("avx2,bmi,bmi2,lzcnt,pclmul,popcnt,vpclmulqdq")]]

// NOLINTBEGIN(portability-simd-intrinsics)
namespace keyway::vectors {
namespace {

constexpr std::uint64_t generator = 0x1db710641;
constexpr std::uint64_t generator_inverse = 0x1f7011641;  // x^64 divided by it

// x^n modulo the generator.
consteval long long power_of_x(int n) {
  std::uint64_t remainder = std::uint64_t{1} << 32U;
  for (; n > 0; --n) remainder = (remainder >> 1U) ^ (((remainder >> 1U) & 1U) * generator);
  return static_cast<long long>(remainder);
}

KEYWAY_TUNED __m128i block_at(const std::uint8_t* bytes) noexcept {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

template <int Bytes>
KEYWAY_TUNED __m128i powers_for() noexcept {
  return _mm_set_epi64x(power_of_x((8 * Bytes) - 32), power_of_x((8 * Bytes) + 32));
}

// Adds `earlier` to the block that is that many bytes on.
template <int Bytes>
KEYWAY_TUNED __m128i fold(__m128i earlier, __m128i later) noexcept {
  const __m128i powers = powers_for<Bytes>();
  return _mm_clmulepi64_si128(earlier, powers, 0x00) ^ later ^
         _mm_clmulepi64_si128(earlier, powers, 0x11);
}

// Takes in the last `size` bytes, of fewer than 16, by moving the block that far.
KEYWAY_TUNED __m128i fold_tail(__m128i sum, const std::uint8_t* end, std::size_t size) noexcept {
  static constexpr auto shifts = [] {
    std::array<std::uint8_t, 32> order{};
    for (std::uint8_t at = 0; at < 32; ++at) order[at] = (at & 15U) | (at < 16 ? 0x80U : 0U);
    return order;
  }();
  const __m128i up = block_at(&shifts[size]);
  const __m128i kept = _mm_shuffle_epi8(sum, up ^ _mm_set1_epi8(-128));
  return fold<16>(_mm_shuffle_epi8(sum, up), _mm_blendv_epi8(block_at(end - 16), kept, up));
}

KEYWAY_TUNED std::uint32_t remainder_of_block(__m128i sum) noexcept {
  const __m128i low_word = _mm_set_epi32(0, 0, 0, -1);
  const __m128i powers = _mm_set_epi64x(power_of_x(64), power_of_x(96));
  sum = _mm_clmulepi64_si128(sum, powers, 0x00) ^ _mm_srli_si128(sum, 8);
  sum = _mm_clmulepi64_si128(sum & low_word, powers, 0x10) ^ _mm_srli_si128(sum, 4);
  const __m128i barrett = _mm_set_epi64x(generator, generator_inverse);
  const __m128i quotient = _mm_clmulepi64_si128(sum & low_word, barrett, 0x00) & low_word;
  return static_cast<std::uint32_t>(
      _mm_extract_epi32(_mm_clmulepi64_si128(quotient, barrett, 0x10) ^ sum, 1));
}

KEYWAY_TUNED __m128i fold_by_64(__m128i first, const std::uint8_t*& next,
                                const std::uint8_t* end) noexcept {
  __m128i second = block_at(next);
  __m128i third = block_at(next + 16);
  __m128i fourth = block_at(next + 32);
  for (next += 48; end - next >= 64; next += 64) {
    first = fold<64>(first, block_at(next));
    second = fold<64>(second, block_at(next + 16));
    third = fold<64>(third, block_at(next + 32));
    fourth = fold<64>(fourth, block_at(next + 48));
  }
  return fold<48>(first, fold<32>(second, fold<16>(third, fourth)));
}

// As fold(), on two blocks at once.
template <int Bytes>
KEYWAY_WIDE __m256i fold_pair(__m256i earlier, __m256i later) noexcept {
  const __m256i powers = _mm256_broadcastsi128_si256(powers_for<Bytes>());
  return _mm256_clmulepi64_epi128(earlier, powers, 0x00) ^ later ^
         _mm256_clmulepi64_epi128(earlier, powers, 0x11);
}

// Takes in `rounds` times 128 bytes from `start`, of which `head` stands for the first 16.
KEYWAY_WIDE __m128i fold_by_128(__m128i head, const std::uint8_t* start,
                                std::size_t rounds) noexcept {
  const auto* pairs = reinterpret_cast<const __m256i*>(start);
  __m256i first = _mm256_set_m128i(block_at(start + 16), head);
  __m256i second = _mm256_loadu_si256(pairs + 1);
  __m256i third = _mm256_loadu_si256(pairs + 2);
  __m256i fourth = _mm256_loadu_si256(pairs + 3);
  while (--rounds > 0) {
    pairs += 4;
    first = fold_pair<128>(first, _mm256_loadu_si256(pairs));
    second = fold_pair<128>(second, _mm256_loadu_si256(pairs + 1));
    third = fold_pair<128>(third, _mm256_loadu_si256(pairs + 2));
    fourth = fold_pair<128>(fourth, _mm256_loadu_si256(pairs + 3));
  }
  const __m256i sum = fold_pair<96>(first, fold_pair<64>(second, fold_pair<32>(third, fourth)));
  return fold<16>(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
}

KEYWAY_TUNED std::uint32_t crc32_by_folding(byte_span key, std::uint32_t running) noexcept {
  const std::uint8_t* next = key.data() + 16;
  const std::uint8_t* const end = key.data() + key.size();
  __m128i sum = block_at(key.data()) ^ _mm_cvtsi32_si128(static_cast<int>(~running));
  if (key.size() >= 256 && has_wide_multiply) [[unlikely]] {
    sum = fold_by_128(sum, key.data(), key.size() / 128);
    next = end - (key.size() % 128);
  }
  if (end - next >= 48) sum = fold_by_64(sum, next, end);
  for (; end - next >= 16; next += 16) sum = fold<16>(sum, block_at(next));
  if (next != end) sum = fold_tail(sum, end, static_cast<std::size_t>(end - next));
  return ~remainder_of_block(sum);
}

}  // namespace

std::uint32_t crc32(byte_span key, std::uint32_t running) noexcept {
  return crc32_by_folding(key, running);
}

}  // namespace keyway::vectors
// NOLINTEND(portability-simd-intrinsics)
