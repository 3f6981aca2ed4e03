#include "commands/grow/stragglers.hpp"

#include "kafka/client/offsets.hpp"
#include "kafka/topic/sample.hpp"
#include "loader/instance.hpp"

namespace keyway {

stragglers find_stragglers(const topic_access& topic, const growth_state& sealed,
                           const partitioner& source) {
  constexpr std::size_t most_examples = 3;
  const partition_count before(sealed.from);
  const partition_count after(sealed.to);
  std::vector<offset_range> ranges = ranges_between(topic, all_partitions(after), {}, {}).ranges;
  for (std::size_t at = 0; at < before.unsigned_value(); ++at)
    ranges[at].begin = std::clamp(sealed.barrier.at(at), ranges[at].begin, ranges[at].end);
  key_places places;
  read_places(topic, recent_sample(topic, ranges, 1'000'000), {}, [](const progress&) {}, places);

  const instance placer(source);
  stragglers late;
  for (const key_place& place : places.all()) {
    late.checked_records += place.records;
    const key_view key = places.keys().key(place.key);
    // Clients differ on whether an empty key is a key.
    if (key.size() == 0 || source.ignores_keys() || placer.scatters(key)) continue;
    const partition_id here(place.partition);
    if (placer.partition(key, after) == here) continue;
    late.records += place.records;
    late.on_old_count += placer.partition(key, before) == here ? place.records : 0;
    ++late.keys;
    late.when.add(place.when);
    if (late.examples.size() < most_examples)
      late.examples.push_back(
          {.key = std::string(key.text()), .size = {place.records, place.records}});
  }
  return late;
}

}  // namespace keyway
