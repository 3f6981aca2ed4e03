#include "placement/packed_shard.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace keyway {

static_assert(std::endian::native == std::endian::little);

// A bucket is one cache line, and fills from its first slot. If a key's bucket is full, the key
// goes to the next bucket. Each quarter of a packed key is beside the same quarter of the bucket's
// other keys, so that all are compared at once. A free slot is all zeros.
struct packed_shard::bucket {
  static constexpr std::size_t slots = 4;
  using words = std::uint32_t __attribute__((vector_size(16)));

  template <int Lane>
  static words repeated(words own) noexcept {
    return __builtin_shufflevector(own, own, Lane, Lane, Lane, Lane);
  }

  // Returns false if the bucket does not have the key.
  bool count(const packed_key& key) noexcept {
    words own;
    std::memcpy(&own, &key, sizeof own);
    const words differences = (quarters[0] ^ repeated<0>(own)) | (quarters[1] ^ repeated<1>(own)) |
                              (quarters[2] ^ repeated<2>(own)) |
                              ((quarters[3] ^ repeated<3>(own)) << packed_key::number_bits);
    const auto same = words(differences == 0);
    quarters[3] += same & std::uint32_t{packed_key::one >> 32U};
    using halves = std::uint64_t __attribute__((vector_size(16)));
    return halves(same | __builtin_shufflevector(same, same, 2, 3, 2, 3))[0] != 0;
  }

  [[nodiscard]] std::size_t size() const noexcept {
    const words used = words(quarters[3] != 0) & 1U;
    return used[0] + used[1] + used[2] + used[3];
  }

  [[nodiscard]] packed_key at(std::size_t slot) const noexcept {
    return {.front = quarters[0][slot] | (std::uint64_t{quarters[1][slot]} << 32U),
            .back = quarters[2][slot] | (std::uint64_t{quarters[3][slot]} << 32U)};
  }

  void set(std::size_t slot, packed_key key) noexcept {
    const auto own = std::bit_cast<std::array<std::uint32_t, 4>>(key);
    for (std::size_t quarter = 0; quarter < own.size(); ++quarter)
      quarters[quarter][slot] = own[quarter];
  }

  std::array<words, 4> quarters;
};

std::span<packed_shard::bucket> packed_shard::buckets_in(const page_buffer& pages) noexcept {
  return {reinterpret_cast<bucket*>(pages.data()), pages.size() / sizeof(bucket)};
}

// At most three quarters of the slots are in use.
std::size_t packed_shard::bytes_for(std::size_t keys) noexcept {
  return std::bit_ceil(1 + (keys / 3)) * sizeof(bucket);
}

void packed_shard::add(std::span<packed_key> rows) {
  if (const std::size_t needed = bytes_for(size_ + rows.size()); needed > buckets_.size())
    grow_to(needed);
  records_ += rows.size();
  rows = rows.first(count_known(rows));
  while (!rows.empty()) rows = rows.first(count_or_store(rows));
}

// No branch depends on a bucket, so nothing interrupts the prefetches.
std::size_t packed_shard::count_known(std::span<packed_key> rows) noexcept {
  const std::span<bucket> table = buckets_in(buckets_);
  const std::size_t mask = table.size() - 1;
  constexpr std::size_t lead = 48;
  for (const packed_key row : rows.first(std::min(lead, rows.size())))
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
std::size_t packed_shard::count_or_store(std::span<packed_key> rows) noexcept {
  const std::span<bucket> table = buckets_in(buckets_);
  const std::size_t mask = table.size() - 1;
  std::size_t left = 0;
  for (const packed_key& row : rows) {
    bucket& home = table[row.number() & mask];
    if (home.count(row)) continue;
    if (const std::size_t used = home.size(); used < bucket::slots) {
      home.set(used, row.without_number().plus_one());
      ++size_;
    } else {
      rows[left] = row.plus_one();
      __builtin_prefetch(&table[rows[left++].number() & mask], 1);
    }
  }
  return left;
}

void packed_shard::grow_to(std::size_t bytes) {
  page_buffer old(bytes);
  finish();
  old.swap(buckets_);
  const std::span<bucket> table = buckets_in(buckets_);
  std::vector<std::uint8_t> used(table.size());
  for (const packed_key slot : std::span(reinterpret_cast<packed_key*>(old.data()), size_)) {
    const packed_key key = slot.without_number();
    std::size_t at = key.with_hash(key.hash()).number() & (table.size() - 1);
    while (used[at] == bucket::slots) at = (at + 1) & (table.size() - 1);
    table[at].set(used[at]++, slot);
  }
}

bool packed_shard::wants_more() const noexcept {
  return bytes_for(size_ + (size_ / 16)) <= budget_ &&
         records_ < std::uint64_t{1} << (packed_key::number_bits - 1);
}

void packed_shard::finish() noexcept {
  std::uint8_t* end = buckets_.data();
  for (const bucket taken : buckets_in(buckets_)) {
    std::array<packed_key, bucket::slots> keys{};
    for (std::size_t slot = 0; slot < keys.size(); ++slot) keys[slot] = taken.at(slot);
    std::memcpy(end, keys.data(), sizeof keys);
    end += taken.size() * sizeof(packed_key);
  }
}

void packed_shard::for_each(const key_sink& visit) const {
  key_blocks held(visit);
  for (const packed_key& each : std::span(reinterpret_cast<packed_key*>(buckets_.data()), size_))
    held.add({each.key(), {.records = each.number(), .load = each.number()}});
  held.flush();
}

void packed_shard::clear() {
  page_buffer(initial_bytes).swap(buckets_);
  size_ = 0;
}

}  // namespace keyway
