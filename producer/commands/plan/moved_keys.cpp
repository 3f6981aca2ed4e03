#include "commands/plan/moved_keys.hpp"

#include <algorithm>

#include "loader/instance.hpp"

namespace keyway {
namespace {

class move_list {
 public:
  explicit move_list(const plan_row& changed)
      : after_(changed.source), count_(changed.placed.count()) {}

  void add(key_view key, std::uint64_t records, partition_id from) {
    const partition_id to = after_.scatters(key) ? no_partition : after_.partition(key, count_);
    if (from != to) moved_.push_back({key, records, {.from = from, .to = to}});
  }

  [[nodiscard]] std::vector<moved_key> take_sorted() {
    std::ranges::sort(moved_, [](const moved_key& left, const moved_key& right) {
      if (left.records != right.records) return left.records > right.records;
      return std::pair(left.key.text(), left.step.from.value()) <
             std::pair(right.key.text(), right.step.from.value());
    });
    return std::move(moved_);
  }

 private:
  instance after_;
  partition_count count_;
  std::vector<moved_key> moved_;
};

}  // namespace

std::vector<moved_key> list_moved_keys(const key_table& keys, const plan_row& today,
                                       const plan_row& changed) {
  const instance before(today.source);
  move_list moves(changed);
  keys.for_each([&](std::span<const counted_key> block) {
    for (const counted_key& each : block) {
      if (before.scatters(each.key)) continue;
      moves.add(each.key, each.size.records, before.partition(each.key, today.placed.count()));
    }
  });
  return moves.take_sorted();
}

std::vector<moved_key> list_moved_keys(const placed_sample& sample, const plan_row& today,
                                       const plan_row& changed) {
  const instance before(today.source);
  move_list moves(changed);
  for (const key_place& place : sample.places->all()) {
    const key_view key = sample.places->keys().key(place.key);
    if (!sample.is_keyless(place) && !before.scatters(key))
      moves.add(key, place.records, partition_id(place.partition));
  }
  return moves.take_sorted();
}

}  // namespace keyway
