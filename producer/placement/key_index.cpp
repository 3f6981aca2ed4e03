#include "placement/key_index.hpp"

#include <new>

#include "placement/key_census.hpp"

namespace keyway {

key_id key_index::add(key_view key, std::uint64_t records) {
  if (key.is_null()) {
    null_keys_ += records;
    return null_key_id;
  }
  key_id id = find(key);
  if (id == null_key_id) {
    id = size();
    if (id == null_key_id) throw std::bad_alloc();
    ids_.emplace(keys_.emplace_back(key.text()), id);
    records_.push_back(0);
    key_bytes_ += key.size();
  }
  records_[id] += records;
  return id;
}

key_id key_index::find(key_view key) const {
  const auto entry = key.is_null() ? ids_.end() : ids_.find(key.text());
  return entry == ids_.end() ? null_key_id : entry->second;
}

stream_summary key_index::summary() const {
  stream_summary stream;
  stream.total = stream.keyless = {.records = null_keys_, .load = null_keys_};
  key_census census;
  for (key_id id = 0; id < size(); ++id) {
    const volume own{.records = records_[id], .load = records_[id]};
    census.add({key(id), own});
    stream.total += own;
  }
  census.describe(stream);
  return stream;
}

}  // namespace keyway
