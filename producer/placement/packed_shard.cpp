#include "placement/packed_shard.hpp"

#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace keyway {

static_assert(std::endian::native == std::endian::little);

unsigned packed_shard::bucket::slots_with(packed_key key) const noexcept {
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics)
  const __m128i wanted = std::bit_cast<__m128i>(key);
  const __m128i without_number = _mm_set_epi64x(packed_key::one - 1, -1);
  const auto same_words = [&](std::size_t at) {
    const __m128i slot = _mm_load_si128(reinterpret_cast<const __m128i*>(&slots[at]));
    return _mm_cmpeq_epi32((slot ^ wanted) & without_number, _mm_setzero_si128());
  };
  const __m128i same = _mm_packs_epi16(_mm_packs_epi32(same_words(0), same_words(1)),
                                       _mm_packs_epi32(same_words(2), same_words(3)));
  return static_cast<unsigned>(
      _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(same, _mm_set1_epi32(-1)))));
  // NOLINTEND(portability-simd-intrinsics)
#else
  unsigned matches = 0;
  for (std::size_t at = 0; at < slots.size(); ++at) {
    const std::uint64_t differences =
        (slots[at].front ^ key.front) | ((slots[at].back ^ key.back) % packed_key::one);
    matches |= (differences == 0 ? 1U : 0U) << at;
  }
  return matches;
#endif
}

// At most three quarters of the slots are in use.
std::size_t packed_shard::bytes_for(std::size_t keys) noexcept {
  return std::bit_ceil(1 + (keys / 3)) * sizeof(bucket);
}

void packed_shard::add(std::span<packed_key> rows) {
  if (const std::size_t needed = bytes_for(size_ + rows.size()); needed > buckets_.size())
    grow_to(needed);
  records_ += rows.size();
  while (!rows.empty()) rows = rows.first(count_at_home(rows));
}

// A row whose bucket is full of other keys would have to wait for the next bucket. So it is moved
// to the front, with that bucket as its home. Returns the number of such rows.
[[gnu::flatten]] std::size_t packed_shard::count_at_home(std::span<packed_key> rows) noexcept {
  const std::span<bucket> table = buckets_in(buckets_);
  const auto home_of = [start = table.data(), mask = table.size() - 1](packed_key row) {
    return start + (row.number() & mask);
  };
  constexpr std::size_t lead = 32;
  for (const packed_key row : rows.first(std::min(lead, rows.size())))
    __builtin_prefetch(home_of(row), 1);
  std::size_t left = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (at + lead < rows.size()) __builtin_prefetch(home_of(rows[at + lead]), 1);
    bucket& home = *home_of(rows[at]);
    if (const unsigned known = home.slots_with(rows[at]); known != 0) [[likely]] {
      home.slots[static_cast<std::size_t>(std::countr_zero(known))].back += packed_key::one;
    } else if (const unsigned free = home.free_slots(); free != 0) {
      home.slots[static_cast<std::size_t>(std::countr_zero(free))] = {
          .front = rows[at].front, .back = (rows[at].back % packed_key::one) + packed_key::one};
      ++size_;
    } else {
      rows[left] = {.front = rows[at].front, .back = rows[at].back + packed_key::one};
      __builtin_prefetch(home_of(rows[left++]), 1);
    }
  }
  return left;
}

void packed_shard::grow_to(std::size_t bytes) {
  page_buffer old(bytes);
  old.swap(buckets_);
  const std::span<bucket> table = buckets_in(buckets_);
  std::vector<std::uint8_t> filled(table.size());
  for (const bucket& moved : buckets_in(old)) {
    for (const packed_key slot : moved.slots) {
      const packed_key key{.front = slot.front, .back = slot.back % packed_key::one};
      if (key.back == 0) break;
      std::size_t at = key.with_hash(key.hash()).number() & (table.size() - 1);
      while (filled[at] == moved.slots.size()) at = (at + 1) & (table.size() - 1);
      table[at].slots[filled[at]++] = slot;
    }
  }
}

bool packed_shard::wants_more() const noexcept {
  return bytes_for(size_ + (size_ / 16)) <= budget_ &&
         records_ < std::uint64_t{1} << (packed_key::number_bits - 1);
}

void packed_shard::for_each(const key_sink& visit) const {
  key_blocks held(visit);
  for (const bucket& each : buckets_in(buckets_)) {
    for (const packed_key& slot : each.slots)
      held.add({slot.key(), {.records = slot.number(), .load = slot.number()}}, slot.back != 0);
  }
  held.flush();
}

void packed_shard::clear() {
  page_buffer(initial_bytes).swap(buckets_);
  size_ = 0;
  records_ = 0;
}

}  // namespace keyway
