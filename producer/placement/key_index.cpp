#include "placement/key_index.hpp"

#include <algorithm>
#include <new>

#include "placement/key_blocks.hpp"

namespace keyway {

[[gnu::flatten]] key_id key_index::add(const lookup& wanted, std::uint64_t records) {
  const auto [key, hash, guess] = wanted;
  if (key.is_null()) {
    null_keys_ += records;
    return null_key_id;
  }
  if (guess != 0 && same_key(entries_[guess].key, key)) {
    entries_[guess].records += records;
    return guess;
  }
  slot& place = slots_[position_of(key, hash)];
  if (place.hash != 0) {
    entries_[place.id].records += records;
    return place.id;
  }
  const key_id id = size();
  if (id == null_key_id / 4) throw std::bad_alloc();
  auto* const text = static_cast<std::uint8_t*>(texts_.allocate(key.size(), 1));
  std::ranges::copy(key.bytes(), text);
  append_to(entries_, {.key = {text, key.size()}, .records = records});
  place = {.hash = hash, .id = id};
  key_bytes_ += key.size();
  if (2 * entries_.size() > slots_.size()) double_slots();
  return id;
}

std::size_t key_index::position_of(key_view key, std::uint32_t hash) const noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  while (slots_[at].hash != 0 &&
         (slots_[at].hash != hash || !same_key(entries_[slots_[at].id].key, key)))
    at = (at + 1) & mask;
  return at;
}

[[gnu::noinline]] void key_index::double_slots() {
  large_vector<slot> doubled(2 * slots_.size());
  const std::size_t mask = doubled.size() - 1;
  for (const slot& moved : slots_) {
    if (moved.hash == 0) continue;
    std::size_t at = moved.hash & mask;
    while (doubled[at].hash != 0) at = (at + 1) & mask;
    doubled[at] = moved;
  }
  slots_ = std::move(doubled);
}

key_id key_index::find(key_view key) const {
  if (key.is_null()) return null_key_id;
  const slot& place = slots_[position_of(key, slot_hash(table_hash(key)))];
  return place.hash == 0 ? null_key_id : place.id;
}

stream_summary key_index::summary() const {
  stream_summary stream;
  stream.total = stream.keyless = {.records = null_keys_, .load = null_keys_};
  key_census census;
  const key_sink add_to_census = [&](std::span<const counted_key> block) { census.add(block); };
  key_blocks blocks(add_to_census);
  for (key_id id = 0; id < size(); ++id) {
    const volume own{.records = records(id), .load = records(id)};
    blocks.add({key(id), own});
    stream.total += own;
  }
  blocks.flush();
  census.describe(stream);
  return stream;
}

}  // namespace keyway
