#include "analysis/key_index.hpp"

#include <new>

#include "analysis/hottest_keys.hpp"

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
  }
  records_[id] += records;
  return id;
}

key_id key_index::find(key_view key) const {
  const auto found = key.is_null() ? ids_.end() : ids_.find(key.text());
  return found == ids_.end() ? null_key_id : found->second;
}

stream_summary key_index::summary() const {
  hottest_keys hottest;
  std::uint64_t records = null_keys_;
  for (key_id id = 0; id < size(); ++id) {
    hottest.offer(keys_[id], records_[id]);
    records += records_[id];
  }
  return {.records = records,
          .null_keys = null_keys_,
          .distinct_keys = size(),
          .hottest = hottest.keys()};
}

}  // namespace keyway
