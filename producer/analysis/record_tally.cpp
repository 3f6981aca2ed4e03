#include "analysis/record_tally.hpp"

namespace keyway {

record_tally::record_tally(const partitioner& source, std::span<const partition_count> counts)
    : source_(&source) {
  for (const partition_count count : counts) runs_.emplace_back(source, count);
}

void record_tally::add(key_id id, key_view key) {
  const bool tick = ++records_ % simulated_records_per_ms == 0;
  for (run& each : runs_) {
    if (tick) each.asked.advance_clock(1);
    const partition_id answer = each.asked.partition(key, each.landed.count());
    if (each.landed.count().contains(answer)) {
      each.landed.add(id, answer);
    } else {
      each.refused.add(answer, 1);
    }
  }
}

scenario record_tally::finish(const key_index& keys, const stream_summary& stream) const {
  scenario result{.partitioner = source_->spec(), .placements = {}};
  for (const run& each : runs_) {
    each.refused.throw_if_any(*source_, each.asked, each.landed.count());
    const landings* start = result.placements.empty() ? nullptr : &runs_.front().landed;
    result.placements.push_back(each.landed.summarize(keys, stream, start));
  }
  return result;
}

}  // namespace keyway
