#include "commands/plan/measured.hpp"

#include <utility>

#include "findings/risks.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

// `homes` are sorted by key.
relocation count_moves(const key_index& keys, std::span<const key_place> homes,
                       partition_count start, plan_row& row) {
  const instance placer(row.source);
  std::vector<std::uint64_t>& arrived = row.placed.arrived_per_partition;
  std::ranges::fill(arrived, 0);
  relocation moved;
  key_id last_moved = null_key_id;
  for (const key_place& place : homes) {
    const key_view key = keys.key(place.key);
    if (placer.scatters(key)) continue;
    const partition_id target = placer.partition(key, row.placed.count());
    if (target.value() == place.partition || !row.placed.count().contains(target)) continue;
    arrived[static_cast<std::size_t>(target.value())] += place.records;
    if (std::exchange(last_moved, place.key) == place.key) {
      moved.records += place.records;
    } else {
      moved.add({.from = partition_id(place.partition), .to = target}, place.records, start);
    }
  }
  return moved;
}

}  // namespace

void measure_rows(const placed_sample& sample, const stream_summary& stream,
                  std::span<plan_row> rows, std::size_t first_row) {
  plan_row& today = rows.front();
  const partition_count start = today.placed.count();
  const key_index& keys = sample.places->keys();
  const std::vector<key_place> homes = homes_in(sample, today.source);
  // If today's partitioner explains every key, place_keys() has already counted the moves. A few
  // stray records get a warning instead.
  const std::uint64_t misplaced = count_moves(keys, homes, start, today).records;
  const bool is_as_simulated =
      misplaced <= (has_only_strays(sample.written) ? sample.written.unexplained.records : 0);
  today.placed = real_placement(*sample.places, homes, stream, start);
  for (plan_row& row : rows.subspan(std::max<std::size_t>(first_row, 1))) {
    if (!is_as_simulated && row.placed.moved_from_today)
      row.placed.moved_from_today = count_moves(keys, homes, start, row);
    row.placed.moved = row.placed.moved_from_today;
  }
}

}  // namespace keyway
