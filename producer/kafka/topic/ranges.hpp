// Divides ranges of offsets into shards for machines and slices for threads.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace keyway {

// `begin` is inclusive, and `end` is exclusive.
struct offset_range {
  std::int32_t partition = 0;
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const noexcept { return end - begin; }
  friend auto operator<=>(const offset_range&, const offset_range&) = default;
};

[[nodiscard]] std::uint64_t offsets_in(std::span<const offset_range> ranges) noexcept;

// Shards are numbered from 1 to `count`.
struct shard {
  std::int64_t index = 1;
  std::int64_t count = 1;
};

// An offset's shard depends only on the partition and the offset, so machines that saw different
// bounds still agree. This rule must never change, because the machines may run different releases.
[[nodiscard]] std::vector<offset_range> ranges_of_shard(std::span<const offset_range> ranges,
                                                        shard own);

// Cuts each partition's ranges into about `slices` pieces of equal size. It keeps their order.
[[nodiscard]] std::vector<offset_range> sliced(std::span<const offset_range> ranges,
                                               std::int64_t slices);

}  // namespace keyway
