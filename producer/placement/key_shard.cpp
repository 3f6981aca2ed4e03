#include "placement/key_shard.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <new>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "placement/key_bytes.hpp"

namespace keyway {
namespace {

// Returns a number from 0 to 30, each half as likely as the one before. It is independent of the
// table's own hash.
int rarity_of(key_view key) noexcept {
  return std::countr_zero(xxh3(key.bytes(), 1) | (1U << 30U));
}

}  // namespace

unsigned key_shard::bucket::slots_with(std::uint32_t hash) const noexcept {
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics)
  const auto* halves = reinterpret_cast<const __m128i*>(hashes.data());
  const __m128i wanted = _mm_set1_epi32(static_cast<int>(hash));
  const __m128i equal =
      _mm_packs_epi32(_mm_cmpeq_epi32(halves[0], wanted), _mm_cmpeq_epi32(halves[1], wanted));
  return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(equal, _mm_setzero_si128())));
  // NOLINTEND(portability-simd-intrinsics)
#else
  unsigned matches = 0;
  for (std::size_t at = 0; at < slots; ++at) matches |= (hashes[at] == hash ? 1U : 0U) << at;
  return matches;
#endif
}

void key_shard::add(const key_batch& batch, std::span<const hashed_row> rows,
                    const key_sink& on_evicted) {
  make_room_for(rows.size(), on_evicted);
  if (batch.counts.empty() && !weighs_bytes_) {
    count_rows(batch.keys, rows, [](entry& stored, std::uint32_t /*row*/) { ++stored.records; });
    return;
  }
  count_rows(batch.keys, rows, [&](entry& stored, std::uint32_t row) {
    stored.records += batch.count(row);
    if (weighs_bytes_) load_of(stored) += batch.bytes[row];
  });
}

// A look-up misses the cache twice, on its bucket and on its entry. So both are prefetched many
// rows ahead, without branching on their contents. The guessed entry is wrong for a new key, and
// for a key that overflowed into a later bucket.
template <class Add>
[[gnu::flatten]] void key_shard::count_rows(std::span<const key_view> keys,
                                            std::span<const hashed_row> rows, Add add_to) {
  const std::span<const bucket> table = buckets();
  const std::size_t mask = table.size() - 1;
  std::uint8_t* entries = entries_.data();
  constexpr std::size_t lead = 32;
  std::array<std::uint32_t, 2 * lead> guesses{};
  const auto fetch_bucket = [&](std::size_t at) {
    __builtin_prefetch(&table[rows[at].hash & mask]);
  };
  const auto fetch_entry = [&](std::size_t at) {
    const bucket& home = table[rows[at].hash & mask];
    const int slot = std::countr_zero(home.slots_with(rows[at].hash) | 0x80U);
    const std::uint32_t guess = guesses[at % guesses.size()] =
        home.offsets[static_cast<std::size_t>(slot)];
    const std::uint8_t* likely = entries + (guess * unit);
    __builtin_prefetch(likely, 1);
    __builtin_prefetch(likely + header_size + keys[rows[at].row].size() - 1);
  };
  const auto count = [&](std::size_t at) {
    const auto [hash, row] = rows[at];
    const std::uint32_t guess = guesses[at % guesses.size()];
    auto* stored = reinterpret_cast<entry*>(entries + (guess * unit));
    if (guess == 0 || !same_key(keys[row], key_of(*stored))) [[unlikely]] {
      stored = &find_or_store(keys[row], hash);
      entries = entries_.data();
    }
    add_to(*stored, row);
  };
  for (std::size_t step = 0; step < rows.size() + (2 * lead); ++step) {
    // The steps in the middle need no checks.
    for (; step >= 2 * lead && step < rows.size(); ++step) {
      fetch_bucket(step);
      fetch_entry(step - lead);
      count(step - (2 * lead));
    }
    if (step < rows.size()) fetch_bucket(step);
    if (step - lead < rows.size()) fetch_entry(step - lead);
    if (step - (2 * lead) < rows.size()) count(step - (2 * lead));
  }
}

key_shard::entry& key_shard::find_or_store(key_view key, std::uint32_t hash) {
  const std::span<bucket> table = buckets();
  for (std::size_t at = hash;; ++at) {
    const bucket& tried = table[at & (table.size() - 1)];
    for (unsigned matches = tried.slots_with(hash); matches != 0; matches &= matches - 1) {
      entry& stored = entry_at(tried.offsets[static_cast<std::size_t>(std::countr_zero(matches))]);
      if (same_key(key_of(stored), key)) return stored;
    }
    if (tried.hashes.back() == 0) break;
  }
  const std::size_t end = used_ + units_for(key.size());
  if (end > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  if (end * unit > entries_.size()) entries_.resize(std::bit_ceil(end * unit));
  entry& stored = entry_at(used_);
  stored.size = static_cast<std::uint32_t>(key.size());
  std::memcpy(entries_.data() + (used_ * unit) + header_size, key.data(), key.size());
  stored.records = load_of(stored) = 0;
  insert_slot(hash, std::exchange(used_, end));
  ++size_;
  return stored;
}

void key_shard::insert_slot(std::uint32_t hash, std::size_t offset) noexcept {
  const std::span<bucket> table = buckets();
  std::size_t at = hash & (table.size() - 1);
  while (table[at].hashes.back() != 0) at = (at + 1) & (table.size() - 1);
  const auto slot = static_cast<std::size_t>(std::countr_zero(table[at].slots_with(0)));
  table[at].hashes[slot] = hash;
  table[at].offsets[slot] = static_cast<std::uint32_t>(offset);
}

// At most half of the slots are in use, so that few buckets overflow.
void key_shard::make_room_for(std::size_t more_keys, const key_sink& on_evicted) {
  const auto bucket_bytes = [&] {
    return std::max(buckets_.size(), std::bit_ceil(1 + ((size_ + more_keys) / 4)) * sizeof(bucket));
  };
  if (bucket_bytes() + (used_ * unit) > budget_ && used_ * unit > budget_ / 4) evict(on_evicted);
  if (bucket_bytes() == buckets_.size()) return;
  page_buffer old(bucket_bytes());
  old.swap(buckets_);
  for (const bucket& moved :
       std::span(reinterpret_cast<bucket*>(old.data()), old.size() / sizeof(bucket))) {
    for (std::size_t at = 0; at < bucket::slots && moved.hashes[at] != 0; ++at)
      insert_slot(moved.hashes[at], moved.offsets[at]);
  }
}

bool key_shard::is_sampled(const entry& stored) const noexcept {
  return sample_level_ == 0 || rarity_of(key_of(stored)) >= sample_level_;
}

// Thins the sample, and returns the load at which a key stays even if it is not sampled. The
// sampled keys and the heavy keys may each use a sixteenth of the budget.
std::uint64_t key_shard::choose_survivors() {
  std::array<std::size_t, 31> cost_by_rarity{};
  std::array<std::size_t, 65> cost_by_load_bits{};
  for_each_entry([&](entry& stored) {
    const std::size_t cost = (units_for(stored.size) * unit) + (2 * sizeof(bucket) / bucket::slots);
    cost_by_rarity[static_cast<std::size_t>(rarity_of(key_of(stored)))] += cost;
    cost_by_load_bits[static_cast<std::size_t>(std::bit_width(load_of(stored)))] += cost;
  });
  const auto lowest_that_fits = [&](std::span<const std::size_t> costs) {
    std::size_t level = costs.size();
    for (std::size_t kept = 0; level > 1 && (kept += costs[level - 1]) <= budget_ / 16;) --level;
    return static_cast<int>(std::min(level, costs.size() - 1));
  };
  sample_level_ = std::max(sample_level_, lowest_that_fits(cost_by_rarity));
  return std::uint64_t{1} << (lowest_that_fits(cost_by_load_bits) - 1);
}

void key_shard::evict(const key_sink& on_evicted) {
  const std::uint64_t heavy = choose_survivors();
  evicted_load_bound_ += heavy - 1;
  key_blocks evicted(on_evicted);
  for_each_entry([&](entry& stored) {
    if (load_of(stored) >= heavy || is_sampled(stored)) return;
    evicted.add({key_of(stored), {.records = stored.records, .load = load_of(stored)}, 0});
    stored.records = 0;
  });
  evicted.flush();

  std::ranges::fill(buckets(), bucket{});
  std::size_t end = first_offset;
  size_ = 0;
  for_each_entry([&](const entry& stored) {
    if (stored.records == 0) return;
    const std::size_t units = units_for(stored.size);
    insert_slot(slot_hash(table_hash(key_of(stored))), end);
    std::memmove(&entry_at(end), &stored, units * unit);
    end += units;
    ++size_;
  });
  used_ = end;
  entries_.resize(std::max(initial_bytes, std::bit_ceil(used_ * unit)));
}

void key_shard::for_each(const key_sink& visit) const {
  key_blocks held(visit);
  for_each_entry([&](entry& stored) {
    held.add({key_of(stored),
              {.records = stored.records, .load = load_of(stored)},
              is_sampled(stored) ? 1U << sample_level_ : 0});
  });
  held.flush();
}

std::optional<estimate> key_shard::accuracy() const noexcept {
  if (sample_level_ == 0) return std::nullopt;
  return estimate{.sampling_step = 1U << sample_level_, .hot_load_error = evicted_load_bound_};
}

}  // namespace keyway
