#include "analysis/hottest_keys.hpp"

#include <algorithm>

namespace keyway {

void hottest_keys::insert(std::string_view key, std::uint64_t records) {
  const auto is_hotter = [&](const hot_key& other) {
    return other.records != records ? other.records > records : other.key < key;
  };
  if (keys_.size() == kept && is_hotter(keys_.back())) return;
  keys_.insert(std::ranges::partition_point(keys_, is_hotter), {std::string(key), records});
  if (keys_.size() > kept) keys_.pop_back();
}

}  // namespace keyway
