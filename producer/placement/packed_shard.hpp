// Counts the records of packed keys, each of which is stored in its slot. A look-up then misses the
// cache once, where key_shard misses it at least twice.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/page_buffer.hpp"
#include "placement/key_blocks.hpp"
#include "placement/packed_key.hpp"

namespace keyway {

// `Key` is narrow_key or wide_key.
template <class Key>
class packed_shard {
 public:
  // Counts one record for each row, and overwrites the rows.
  void add(std::span<Key> rows);

  // Returns the memory that the keys will take once a few more batches have come, and finish() has
  // run. It is more than any budget once a count could soon outgrow its bits.
  [[nodiscard]] std::size_t bytes_soon() const noexcept;

  // Call it once, after the last add().
  void finish();

  // Visits the keys in blocks, after finish(). They stay valid as long as the shard.
  void for_each(const key_sink& visit) const;

  // Call it only before finish().
  void swap(packed_shard& other) noexcept;

 private:
  struct bucket;
  static constexpr std::size_t initial_bytes = 4096;

  [[nodiscard]] static std::size_t bytes_for(std::size_t keys) noexcept;
  [[nodiscard]] std::span<bucket> buckets() const noexcept;
  // Turns the buckets into a list of keys.
  void list_keys() noexcept;
  [[nodiscard]] std::span<const Key> listed_keys() const noexcept;

  // Both move the rows that they have not counted to the front, and return their number.
  [[nodiscard]] std::size_t count_known(std::span<Key> rows) noexcept;
  [[nodiscard]] std::size_t count_or_store(std::span<Key> rows) noexcept;
  [[gnu::noinline]] void grow_to(std::size_t bytes);

  page_buffer pages_{initial_bytes};
  std::size_t size_ = 0;
  std::size_t uuids_ = 0;
  std::uint64_t records_ = 0;
  large_vector<std::array<std::uint8_t, uuid_text::size>> uuid_texts_;  // finish() sets them.
};

}  // namespace keyway
