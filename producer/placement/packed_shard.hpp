// Counts the records of short keys, each of which is stored in its slot. A look-up then misses the
// cache once, where key_shard misses it at least twice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/page_buffer.hpp"
#include "placement/key_blocks.hpp"
#include "placement/key_bytes.hpp"

namespace keyway {

// In memory, this is a key padded with zeros to 12 bytes, then 4 bits of its size, and then a
// number of 28 bits. The number is a hash in a row, and a count in a slot.
struct packed_key {
  static constexpr unsigned number_bits = 28;
  static constexpr std::uint64_t one = std::uint64_t{1} << (64 - number_bits);

  [[nodiscard]] static bool fits(std::size_t size) noexcept { return size - 4 <= 8; }

  // Three overlapping reads need no branch on the size.
  [[nodiscard]] static packed_key of(key_view key) noexcept {
    const auto word_at = [&](std::size_t at) -> std::uint64_t {
      return load_little32(key.data() + at);
    };
    const std::size_t last = key.size() - 4;
    const std::size_t middle = std::min<std::size_t>(last, 4);
    return {.front = word_at(0) | (word_at(middle) << (8 * middle)),
            .back = (word_at(last) >> (8 * (4 + middle - last))) | (key.size() << 32U)};
  }

  [[nodiscard]] key_view key() const noexcept {
    return {reinterpret_cast<const std::uint8_t*>(this), (back % one) >> 32U};
  }
  [[nodiscard]] std::uint64_t number() const noexcept { return back / one; }

  [[nodiscard]] packed_key without_number() const noexcept {
    return {.front = front, .back = back % one};
  }
  [[nodiscard]] packed_key plus_one() const noexcept {
    return {.front = front, .back = back + one};
  }

  // For these two, the number must be 0.
  [[nodiscard]] std::uint64_t hash() const noexcept { return mixed_words(front, back, 0); }
  [[nodiscard]] packed_key with_hash(std::uint64_t hash) const noexcept {
    return {.front = front, .back = back | (hash / one * one)};
  }

  std::uint64_t front;
  std::uint64_t back;
};

class packed_shard {
 public:
  explicit packed_shard(std::size_t budget) : budget_(budget) {}

  // Counts one record for each row, and overwrites the rows.
  [[gnu::noinline]] void add(std::span<packed_key> rows);

  // Returns false once the keys are about to outgrow the budget, or a count its bits. There is
  // still room for the batches that other threads have begun.
  [[nodiscard]] bool wants_more() const noexcept;

  // Call it once, after the last add(). It leaves the keys in one list.
  void finish() noexcept;

  // Visits the keys in blocks, after finish(). They stay valid until clear().
  void for_each(const key_sink& visit) const;

  void clear();

 private:
  struct bucket;
  static constexpr std::size_t initial_bytes = 4096;

  [[nodiscard]] static std::span<bucket> buckets_in(const page_buffer& pages) noexcept;
  [[nodiscard]] static std::size_t bytes_for(std::size_t keys) noexcept;

  // Both move the rows that they have not counted to the front, and return their number.
  [[nodiscard]] std::size_t count_known(std::span<packed_key> rows) noexcept;
  [[nodiscard]] std::size_t count_or_store(std::span<packed_key> rows) noexcept;
  [[gnu::noinline]] void grow_to(std::size_t bytes);

  std::size_t budget_;
  page_buffer buckets_{initial_bytes};
  std::size_t size_ = 0;
  std::uint64_t records_ = 0;
};

}  // namespace keyway
