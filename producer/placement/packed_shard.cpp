#include "placement/packed_shard.hpp"

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

namespace keyway {

// A bucket is one cache line, and fills from its first slot. If a key's bucket is full, the key
// goes to the next bucket. Each word of a key is beside the same word of the bucket's other keys,
// so that all are compared at once. A free slot is all zeros.
template <class Key>
struct packed_shard<Key>::bucket {
  static constexpr std::size_t key_words = sizeof(Key) / 4;
  static constexpr std::size_t slots = line_fetcher::line_size / sizeof(Key);
  static constexpr std::size_t tags = (key_words - 1) * slots;
  using lanes = std::uint32_t __attribute__((vector_size(16)));
  using halves = std::uint64_t __attribute__((vector_size(16)));

  static lanes lanes_at(const void* start) noexcept {
    lanes loaded;
    std::memcpy(&loaded, start, sizeof loaded);
    return loaded;
  }

  template <int Lane>
  static lanes repeated(lanes own) noexcept {
    return __builtin_shufflevector(own, own, Lane, Lane, Lane, Lane);
  }

  // Returns false if the bucket does not have the key. With three slots, the fourth tag is the
  // line's spare word. It stays 0, and so never matches.
  bool count(const Key& key) noexcept {
    const lanes own = lanes_at(&key);
    lanes differences = (lanes_at(words.data()) ^ repeated<0>(own)) |
                        (lanes_at(&words[slots]) ^ repeated<1>(own)) |
                        (lanes_at(&words[2 * slots]) ^ repeated<2>(own));
    lanes tag = repeated<3>(own);
    if constexpr (key_words > 4) {
      differences |= lanes_at(&words[3 * slots]) ^ tag;
      tag = lanes{} + key.tag;
    }
    lanes counted = lanes_at(&words[tags]);
    const auto same = lanes((differences | ((counted ^ tag) << Key::number_bits)) == 0);
    counted += same & Key::one;
    std::memcpy(&words[tags], &counted, sizeof counted);
    return halves(same | __builtin_shufflevector(same, same, 2, 3, 2, 3))[0] != 0;
  }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t used = 0;
    for (std::size_t slot = 0; slot < slots; ++slot) used += words[tags + slot] != 0 ? 1U : 0U;
    return used;
  }

  void set(std::size_t slot, const Key& key, std::uint32_t records) noexcept {
    for (std::size_t word = 0; word + 1 < key_words; ++word)
      words[(word * slots) + slot] = load_little32(&key.bytes[4 * word]);
    words[tags + slot] = (records * Key::one) | (key.tag % Key::one);
  }

  std::array<std::uint32_t, line_fetcher::line_size / 4> words;
};

template <class Key>
auto packed_shard<Key>::buckets() const noexcept -> std::span<bucket> {
  return {reinterpret_cast<bucket*>(pages_.data()), pages_.size() / sizeof(bucket)};
}

template <class Key>
std::span<const Key> packed_shard<Key>::listed_keys() const noexcept {
  return {reinterpret_cast<const Key*>(pages_.data()), size_};
}

// On average, a bucket has at least one free slot.
template <class Key>
std::size_t packed_shard<Key>::bytes_for(std::size_t keys) noexcept {
  return std::bit_ceil(1 + (keys / (bucket::slots - 1))) * sizeof(bucket);
}

template <class Key>
void packed_shard<Key>::add(std::span<Key> rows) {
  if (const std::size_t needed = bytes_for(size_ + rows.size()); needed > pages_.size())
    grow_to(needed);
  records_ += rows.size();
  rows = rows.first(count_known(rows));
  while (!rows.empty()) rows = rows.first(count_or_store(rows));
}

// No branch depends on a bucket, so nothing interrupts the prefetches.
template <class Key>
std::size_t packed_shard<Key>::count_known(std::span<Key> rows) noexcept {
  const std::span<bucket> table = buckets();
  const std::size_t mask = table.size() - 1;
  constexpr std::size_t lead = 48;
  for (const Key& row : rows.first(std::min(lead, rows.size())))
    __builtin_prefetch(&table[row.number() & mask], 1);
  std::size_t left = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (at + lead < rows.size()) __builtin_prefetch(&table[rows[at + lead].number() & mask], 1);
    bucket* const home = &table[rows[at].number() & mask];
    const std::size_t missed = home->count(rows[at]) ? 0 : 1;
    __builtin_prefetch(home + missed, 1);
    rows[left] = rows[at];
    left += missed;
  }
  return left;
}

// A row whose bucket is full of other keys is left, with the next bucket as its own.
template <class Key>
std::size_t packed_shard<Key>::count_or_store(std::span<Key> rows) noexcept {
  const std::span<bucket> table = buckets();
  const std::size_t mask = table.size() - 1;
  std::size_t left = 0;
  for (const Key& row : rows) {
    const std::uint32_t next = row.number() + 1;
    bucket& home = table[row.number() & mask];
    if (home.count(row)) continue;
    if (const std::size_t used = home.size(); used < bucket::slots) {
      home.set(used, row, 1);
      ++size_;
      uuids_ += row.is_uuid() ? 1U : 0U;
    } else {
      (rows[left++] = row).tag += Key::one;
      __builtin_prefetch(&table[next & mask], 1);
    }
  }
  return left;
}

template <class Key>
void packed_shard<Key>::list_keys() noexcept {
  auto* end = reinterpret_cast<std::uint32_t*>(pages_.data());
  for (const bucket taken : buckets()) {
    for (std::size_t slot = 0; slot < bucket::slots; ++slot) {
      for (std::size_t word = 0; word < bucket::key_words; ++word)
        end[(slot * bucket::key_words) + word] = taken.words[(word * bucket::slots) + slot];
    }
    end += taken.size() * bucket::key_words;
  }
}

template <class Key>
void packed_shard<Key>::grow_to(std::size_t bytes) {
  page_buffer other(bytes);
  std::vector<std::uint8_t> used(bytes / sizeof(bucket));
  list_keys();
  const std::span<const Key> keys = listed_keys();
  other.swap(pages_);
  const std::span<bucket> table = buckets();
  for (const Key& key : keys) {
    std::size_t at = Key::number_from(key.contents().hash()) & (table.size() - 1);
    while (used[at] == bucket::slots) at = (at + 1) & (table.size() - 1);
    table[at].set(used[at]++, key, key.number());
  }
}

template <class Key>
std::size_t packed_shard<Key>::bytes_soon() const noexcept {
  if (records_ >= std::uint64_t{1} << (Key::number_bits - 1)) return SIZE_MAX / 3;
  return bytes_for(size_ + (size_ / 16)) + (uuids_ * uuid_text::size);
}

template <class Key>
void packed_shard<Key>::finish() {
  list_keys();
  if (uuids_ == 0) return;
  uuid_texts_.reserve(uuids_);
  for (const Key& key : listed_keys()) {
    if (key.is_uuid()) uuid_texts_.push_back(uuid_text::of(key.contents()));
  }
}

template <class Key>
void packed_shard<Key>::for_each(const key_sink& visit) const {
  key_blocks held(visit);
  auto text = uuid_texts_.begin();
  for (const Key& each : listed_keys()) {
    held.add({each.is_uuid() ? key_view((text++)->data(), uuid_text::size) : each.key(),
              {.records = each.number(), .load = each.number()}});
  }
  held.flush();
}

template <class Key>
void packed_shard<Key>::swap(packed_shard& other) noexcept {
  pages_.swap(other.pages_);
  std::swap(size_, other.size_);
  std::swap(uuids_, other.uuids_);
  std::swap(records_, other.records_);
}

template class packed_shard<narrow_key>;
template class packed_shard<wide_key>;

}  // namespace keyway
