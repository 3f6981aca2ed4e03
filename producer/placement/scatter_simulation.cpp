#include "placement/scatter_simulation.hpp"

#include <algorithm>

namespace keyway {
namespace {

// Divides `whole` into nearly equal parts, and returns the part at `index`.
std::uint64_t part_of(std::uint64_t whole, std::uint64_t parts, std::uint64_t index) noexcept {
  return (whole / parts) + (index < whole % parts ? 1 : 0);
}

// Beyond `most_calls` records, one stretch is simulated and then multiplied. The stretch is a whole
// number of rotations, so that an even partitioner stays even. Where it is cheap enough, it is also
// a whole number of sticky's default runs.
void send(instance& placer, key_view key, std::uint64_t records, const keyway_record& rest,
          std::uint64_t most_calls, std::uint64_t& larger_records, partition_totals& totals) {
  const std::uint64_t count = totals.count().unsigned_value();
  const std::uint64_t cycle = count * (count <= 40'000 ? 100 : 1);
  const std::uint64_t stretch = ((most_calls / cycle) + 1) * cycle;
  const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(rest.size, 0));
  const auto run = [&](std::uint64_t calls, std::uint64_t each_stands_for) {
    for (std::uint64_t call = 1; call <= calls; ++call) {
      if (call % simulated_records_per_ms == 0) placer.advance_clock(1);
      const std::uint64_t larger = std::min(larger_records, each_stands_for);
      larger_records -= larger;
      totals.add(placer.partition(key, totals.count(), rest),
                 {.records = each_stands_for, .load = (each_stands_for * size) + larger});
    }
  };
  if (records >= stretch) run(stretch, records / stretch);
  run(records % stretch, 1);
}

}  // namespace

void simulate(const partitioner& source, const simulated_producers& producers,
              std::span<const counted_key> loads, partition_totals& totals) {
  constexpr std::uint64_t most_calls = 1'000'000;
  if (std::ranges::all_of(loads, [](const counted_key& load) { return load.size.records == 0; }))
    return;
  for (std::uint32_t producer = 0; producer < producers.count; ++producer) {
    instance placer(source, producers.first_seed + producer);
    for (std::size_t at = 0; at < loads.size(); ++at) {
      const volume size = loads[at].size;
      // The turn depends on the key, so that rare keys do not all come from the first producer.
      const std::uint64_t turn = (producer + at) % producers.count;
      const std::uint64_t records = part_of(size.records, producers.count, turn);
      if (records == 0) continue;
      // Every record has the mean size, and some a byte more, so that the sum is exact.
      std::uint64_t larger = part_of(size.load % size.records, producers.count, turn);
      keyway_record rest = plain_record;
      if (producers.know_sizes) rest.size = static_cast<std::int64_t>(size.load / size.records);
      send(placer, loads[at].key, records, rest, most_calls / producers.count, larger, totals);
    }
    totals.refused().throw_if_any(source, placer, totals.count());
  }
}

}  // namespace keyway
