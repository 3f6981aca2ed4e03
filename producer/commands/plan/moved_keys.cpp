#include "commands/plan/moved_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "keys/key_cells.hpp"
#include "loader/instance.hpp"

namespace keyway {

std::vector<moved_key> list_moved_keys(const decision& plan, const plan_row& change) {
  const instance before(plan.today().source);
  const instance after(change.source);
  std::vector<moved_key> moves;
  const auto add = [&](key_view key, std::uint64_t records, partition_id from) {
    if (before.scatters(key)) return;
    const partition_id to =
        after.scatters(key) ? no_partition : after.partition(key, change.placed.count());
    if (from != to) moves.push_back({key, records, {.from = from, .to = to}});
  };
  if (plan.live) {
    const placed_sample& sample = plan.live->current;
    for (const key_place& place : sample.places->all()) {
      if (!sample.is_keyless(place))
        add(sample.places->keys().key(place.key), place.records, partition_id(place.partition));
    }
  } else {
    plan.keys->for_each([&](std::span<const counted_key> block) {
      for (const counted_key& each : block)
        add(each.key, each.size.records, before.partition(each.key, plan.today().placed.count()));
    });
  }
  std::ranges::sort(moves, [](const moved_key& left, const moved_key& right) {
    if (left.records != right.records) return left.records > right.records;
    return std::pair(left.key.text(), left.step.from.value()) <
           std::pair(right.key.text(), right.step.from.value());
  });
  return moves;
}

std::string moved_key_line(const moved_key& moved) {
  const auto [text, exact] = cells_of(moved.key.text());
  return fmt::format(
      "{},{},{},{},{}\n", text, moved.step.from.value(),
      moved.step.to == no_partition ? "several" : std::to_string(moved.step.to.value()),
      moved.records, exact);
}

}  // namespace keyway
