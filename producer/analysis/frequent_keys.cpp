#include "analysis/frequent_keys.hpp"

#include <algorithm>

namespace keyway {
namespace {

constexpr std::size_t frequent_entry_overhead = 96;

}  // namespace

void frequent_keys::add(std::string_view key, std::uint64_t load) {
  auto found = entries_.find(key);
  if (found == entries_.end()) {
    if (used_ > memory_) forget_lighter_half();
    used_ += key.size() + frequent_entry_overhead;
    found = entries_.emplace(key, entry{.size = {}, .missed = forgotten_}).first;
  }
  found->second.size += {.records = 1, .load = load};
}

// By what each may have had at most, so that a key that turns hot late can outlast old ones.
void frequent_keys::forget_lighter_half() {
  std::vector<std::uint64_t> bounds;
  bounds.reserve(entries_.size());
  for (const auto& [key, each] : entries_) bounds.push_back(each.size.load + each.missed);
  const auto middle = bounds.begin() + (std::ssize(bounds) / 2);
  std::ranges::nth_element(bounds, middle);
  forgotten_ = std::max<std::uint64_t>(*middle, 1);
  std::erase_if(entries_, [&](const auto& pair) {
    const bool goes = pair.second.size.load + pair.second.missed <= forgotten_;
    if (goes) used_ -= pair.first.size() + frequent_entry_overhead;
    return goes;
  });
}

std::vector<hot_key> frequent_keys::top(std::size_t most) const {
  using pair = decltype(entries_)::value_type;
  std::vector<const pair*> all;
  all.reserve(entries_.size());
  for (const pair& each : entries_) all.push_back(&each);
  const auto last = all.begin() + static_cast<std::ptrdiff_t>(std::min(most, all.size()));
  std::partial_sort(all.begin(), last, all.end(), [](const pair* one, const pair* other) {
    return std::tie(other->second.size.load, one->first) <
           std::tie(one->second.size.load, other->first);
  });
  std::vector<hot_key> keys;
  for (auto each = all.begin(); each != last; ++each)
    keys.push_back({.key = (*each)->first, .size = (*each)->second.size});
  return keys;
}

}  // namespace keyway
