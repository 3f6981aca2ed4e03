#include "kafka/topic/ranges.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace keyway {
namespace {

// Stripes double in width from 64 offsets to 262,144, with 32 of each width but the first, so that
// a small partition divides as evenly as a huge one.
struct stripe {
  explicit stripe(std::int64_t offset) noexcept {
    const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(offset)));
    const int shift = std::clamp(bits - 6, 6, 18);
    number = (offset >> shift) + (std::int64_t{32} * (shift - 6));
    end = ((offset >> shift) + 1) << shift;
  }

  std::int64_t number;
  std::int64_t end;
};

}  // namespace

std::uint64_t offsets_in(std::span<const offset_range> ranges) noexcept {
  std::uint64_t total = 0;
  for (const offset_range& range : ranges) total += static_cast<std::uint64_t>(range.size());
  return total;
}

std::vector<offset_range> ranges_of_shard(std::span<const offset_range> ranges, shard own) {
  if (own.count == 1) return {ranges.begin(), ranges.end()};
  std::vector<offset_range> kept;
  for (const offset_range& range : ranges) {
    for (std::int64_t begin = range.begin; begin < range.end;) {
      const stripe here(begin);
      const std::int64_t end = std::min(here.end, range.end);
      if ((here.number + range.partition) % own.count == own.index - 1)
        kept.push_back({.partition = range.partition, .begin = begin, .end = end});
      begin = end;
    }
  }
  return kept;
}

std::vector<offset_range> sliced(std::span<const offset_range> ranges, std::int64_t slices) {
  std::map<std::int32_t, std::int64_t> totals;
  for (const offset_range& range : ranges) totals[range.partition] += range.size();
  std::vector<offset_range> pieces;
  for (const offset_range& range : ranges) {
    const std::int64_t size = (totals[range.partition] + slices - 1) / slices;
    for (std::int64_t begin = range.begin; begin < range.end; begin += size) {
      pieces.push_back(
          {.partition = range.partition, .begin = begin, .end = std::min(begin + size, range.end)});
    }
  }
  return pieces;
}

}  // namespace keyway
