#include "findings/key_places.hpp"

namespace keyway {

std::size_t key_places::add(const key_index::lookup& key, partition_id partition,
                            std::uint64_t records, std::int64_t timestamp, std::uint64_t bytes,
                            std::int64_t offset) {
  key_place& place = place_of(keys_.add(key, records), partition.value());
  place.records += records;
  place.bytes += bytes;
  place.when.add(time_span::at(timestamp));
  std::int64_t appended = timestamp;
  if (offset >= 0) {
    // Several threads may each read a stretch of one partition.
    log_clock& clock = clocks_[partition.value()];
    if (offset > clock.offset) appended = std::max(appended, clock.latest);
    clock = {.offset = offset, .latest = appended};
  }
  place.appended = std::max(place.appended, appended);
  if (order_ && timestamp >= 0) {
    const auto position =
        static_cast<std::uint64_t>(offset) ^ (static_cast<std::uint64_t>(partition.value()) << 40U);
    order_->add({.place = order_sample::place_of(static_cast<std::uint64_t>(timestamp),
                                                 split_mix(position).next()),
                 .key = place.key,
                 .load = static_cast<std::uint32_t>(bytes)});
  }
  highest_partition_ = std::max(highest_partition_, partition.value());
  if (keys_.bytes_used() + (64 * places_.size()) + (48 * other_places_.size()) > memory_) {
    throw too_many_keys(
        "the distinct keys take over 2 GiB, and an audit needs far fewer: give a part of the "
        "export, or use --sample or --since");
  }
  return static_cast<std::size_t>(&place - places_.data());
}

void key_places::set_times(std::span<const time_span> times) {
  for (std::size_t at = 0; at < places_.size(); ++at) {
    places_[at].when = at < times.size() ? times[at] : time_span();
    places_[at].appended = places_[at].when.last;
  }
}

key_place& key_places::place_of(key_id key, std::int32_t partition) {
  const auto next = static_cast<std::uint32_t>(places_.size());
  if (key == first_places_.size()) {
    append_to(first_places_, next);
  } else if (key != null_key_id && places_[first_places_[key]].partition == partition) {
    return places_[first_places_[key]];
  } else {
    const std::uint64_t both = (std::uint64_t{key} << 32U) | static_cast<std::uint32_t>(partition);
    if (const auto [known, is_new] = other_places_.try_emplace(both, next); !is_new)
      return places_[known->second];
  }
  return append_to(places_, {.key = key, .partition = partition});
}

}  // namespace keyway
