#include "advice/moved_keys.hpp"

#include <algorithm>

#include "loader/instance.hpp"

namespace keyway {

std::vector<moved_key> list_moved_keys(const key_table& keys, const plan_row& today,
                                       const plan_row& changed) {
  const instance before(today.source);
  const instance after(changed.source);
  std::vector<moved_key> moved;
  keys.for_each([&](std::span<const counted_key> block) {
    for (const counted_key& each : block) {
      if (before.scatters(each.key)) continue;
      const relocation::step step{.from = before.partition(each.key, today.placed.count()),
                                  .to = after.scatters(each.key)
                                            ? no_partition
                                            : after.partition(each.key, changed.placed.count())};
      if (step.from != step.to) moved.push_back({each.key, each.size.records, step});
    }
  });
  std::ranges::sort(moved, [](const moved_key& left, const moved_key& right) {
    return left.records != right.records ? left.records > right.records
                                         : left.key.text() < right.key.text();
  });
  return moved;
}

}  // namespace keyway
