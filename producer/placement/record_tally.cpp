#include "placement/record_tally.hpp"

namespace keyway {

record_tally::record_tally(const candidate& planned, const placement_request& request)
    : source_(&planned.source), knows_sizes_(request.weighs_bytes) {
  for (const partition_count count : planned.counts) {
    run& added = runs_.emplace_back(count, request.weighs_bytes);
    for (std::uint32_t seed = 1; seed <= request.producers; ++seed)
      added.producers.emplace_back(*source_, seed);
  }
}

void record_tally::add(key_id id, key_view key, volume size) {
  const bool scatters =
      !key.is_null() && (source_->ignores_keys() || runs_.front().producers.front().scatters(key));
  for (std::uint64_t sent = 0; sent < size.records; ++sent, ++records_) {
    const std::uint64_t bytes =
        (size.load / size.records) + (sent < size.load % size.records ? 1 : 0);
    keyway_record rest = plain_record;
    if (knows_sizes_) rest.size = static_cast<std::int64_t>(bytes);
    for (run& each : runs_) {
      instance& placer = each.producers[records_ % each.producers.size()];
      if (((records_ / each.producers.size()) + 1) % simulated_records_per_ms == 0)
        placer.advance_clock(1);
      if (scatters) each.landed.mark_scattered(id);
      const partition_id answer = placer.partition(key, each.landed.count(), rest);
      if (each.landed.count().contains(answer)) {
        each.landed.add(id, answer, bytes);
      } else {
        each.refused.add(answer, 1);
        each.refused_by = &placer;
      }
    }
  }
}

scenario record_tally::finish(const key_index& keys, const stream_summary& stream,
                              const record_tally& today) const {
  const bool keyed = !source_->ignores_keys();
  scenario result{.partitioner = source_->spec(), .placements = {}};
  for (const run& each : runs_) {
    if (each.refused_by != nullptr)
      each.refused.throw_if_any(*source_, *each.refused_by, each.landed.count());
    result.placements.push_back(each.landed.summarize(
        keys, stream, keyed && !result.placements.empty() ? &runs_.front().landed : nullptr,
        keyed && !today.source_->ignores_keys() ? &today.runs_.front().landed : nullptr));
    result.placements.back().unordered_records =
        each.landed.unordered_since(today.runs_.front().landed, keys);
  }
  return result;
}

}  // namespace keyway
