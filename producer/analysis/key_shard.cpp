#include "analysis/key_shard.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <new>

#include "hashing/xxhash.hpp"

namespace keyway {
namespace {

template <class Word>
Word load_word(const std::uint8_t* bytes) noexcept {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <class Word>
bool same_ends(const std::uint8_t* left, const std::uint8_t* right, std::size_t size) noexcept {
  const std::size_t last = size - sizeof(Word);
  return ((load_word<Word>(left) ^ load_word<Word>(right)) |
          (load_word<Word>(left + last) ^ load_word<Word>(right + last))) == 0;
}

// Most keys are short enough that calling memcmp() would cost more than comparing.
bool same_bytes(const std::uint8_t* left, const std::uint8_t* right, std::size_t size) noexcept {
  if (size >= 8 && size <= 16) return same_ends<std::uint64_t>(left, right, size);
  if (size >= 4 && size < 8) return same_ends<std::uint32_t>(left, right, size);
  return std::memcmp(left, right, size) == 0;
}

// From 0 to 30, each half as likely as the one before, and independent of the table's own hash.
int rarity_of(key_view key) noexcept {
  return std::countr_zero(xxh3(key.bytes(), 1) | (1U << 30U));
}

class key_blocks {
 public:
  explicit key_blocks(const key_sink& sink) : sink_(&sink) {}

  void add(const counted_key& key) {
    keys_[size_++] = key;
    if (size_ == keys_.size()) flush();
  }

  void flush() { (*sink_)(std::span(keys_).first(std::exchange(size_, 0))); }

 private:
  const key_sink* sink_;
  std::array<counted_key, 256> keys_;
  std::size_t size_ = 0;
};

}  // namespace

void key_shard::add(const key_batch& batch, std::span<const hashed_row> rows,
                    const key_sink& on_evicted) {
  make_room_for(rows.size(), on_evicted);
  const std::span<slot> table = slots();
  const std::size_t mask = table.size() - 1;
  const auto first_match = [&](std::uint32_t hash, std::size_t at) -> std::size_t {
    while (table[at & mask].hash != hash && table[at & mask].offset != 0) ++at;
    return at & mask;
  };
  const auto find_or_store = [&](key_view key, std::uint32_t hash, std::size_t at) -> entry& {
    for (;; at = (at + 1) & mask) {
      if (table[at].offset == 0) return store(key, table[at], hash);
      if (table[at].hash != hash) continue;
      entry& stored = entry_at(table[at].offset);
      if (stored.size == key.size() && same_bytes(key_of(stored).data(), key.data(), key.size()))
        return stored;
    }
  };
  // A look-up misses the cache twice, on its slot and on its entry. Both are fetched rows ahead.
  // Rows in between only fill free slots, so a search can go on from where it stood.
  constexpr std::size_t lead = 16;
  std::array<std::size_t, 2 * lead> reached{};
  for (std::size_t step = 0; step < rows.size() + (2 * lead); ++step) {
    if (step < rows.size()) __builtin_prefetch(&table[rows[step].hash & mask]);
    if (const std::size_t at = step - lead; at < rows.size()) {
      const std::size_t found = reached[at % reached.size()] =
          first_match(rows[at].hash, rows[at].hash);
      const std::uint8_t* likely = entries_.data() + (table[found].offset * unit);
      __builtin_prefetch(likely);
      __builtin_prefetch(likely + header_size + batch.keys[rows[at].row].size() - 1);
    }
    if (const std::size_t at = step - (2 * lead); at < rows.size()) {
      const auto [hash, row] = rows[at];
      entry& stored = find_or_store(batch.keys[row], hash, reached[at % reached.size()]);
      stored.records += batch.count(row);
      if (weighs_bytes_) load_of(stored) += batch.bytes[row];
    }
  }
}

key_shard::entry& key_shard::store(key_view key, slot& free, std::uint32_t hash) {
  const std::size_t end = used_ + units_for(key.size());
  if (end > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  if (end * unit > entries_.size()) entries_.resize(std::bit_ceil(end * unit));
  entry& stored = entry_at(used_);
  stored.size = static_cast<std::uint32_t>(key.size());
  std::memcpy(entries_.data() + (used_ * unit) + header_size, key.data(), key.size());
  stored.records = load_of(stored) = 0;
  free = {.hash = hash, .offset = static_cast<std::uint32_t>(std::exchange(used_, end))};
  ++size_;
  return stored;
}

void key_shard::insert_slot(slot added) noexcept {
  const std::span<slot> table = slots();
  std::size_t at = added.hash & (table.size() - 1);
  while (table[at].offset != 0) at = (at + 1) & (table.size() - 1);
  table[at] = added;
}

void key_shard::make_room_for(std::size_t more_keys, const key_sink& on_evicted) {
  const auto slot_bytes = [&] {
    return std::max(slots_.size(), std::bit_ceil(2 * (size_ + more_keys)) * sizeof(slot));
  };
  if (slot_bytes() + (used_ * unit) > budget_ && used_ * unit > budget_ / 4) evict(on_evicted);
  if (slot_bytes() == slots_.size()) return;
  page_buffer old(slot_bytes());
  old.swap(slots_);
  for (const slot moved :
       std::span(reinterpret_cast<slot*>(old.data()), old.size() / sizeof(slot))) {
    if (moved.offset != 0) insert_slot(moved);
  }
}

bool key_shard::is_sampled(const entry& stored) const noexcept {
  return sample_level_ == 0 || rarity_of(key_of(stored)) >= sample_level_;
}

// Thins the sample, and returns the load from which a key stays anyway. Each kind may keep a
// sixteenth of the budget.
std::uint64_t key_shard::choose_survivors() {
  std::array<std::size_t, 31> cost_by_rarity{};
  std::array<std::size_t, 65> cost_by_load_bits{};
  for_each_entry([&](entry& stored) {
    const std::size_t cost = (units_for(stored.size) * unit) + (2 * sizeof(slot));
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

  std::ranges::fill(slots(), slot{});
  std::size_t end = first_offset;
  size_ = 0;
  for_each_entry([&](const entry& stored) {
    if (stored.records == 0) return;
    const std::size_t units = units_for(stored.size);
    insert_slot({.hash = static_cast<std::uint32_t>(xxh3(key_of(stored).bytes())),
                 .offset = static_cast<std::uint32_t>(end)});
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
