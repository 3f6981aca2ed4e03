#include "placement/order_probe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hashing/split_mix.hpp"
#include "keys/key_type.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

std::string made_up_key(std::size_t number, split_mix& random) {
  constexpr std::size_t shapes = 5;
  const std::uint64_t drawn = random.next() >> (1 + (number / shapes % 48));
  switch (number % shapes) {
    case 0:
      return "key-" + std::to_string(number / shapes);
    case 1:
      return std::to_string(drawn);
    case 2:
      return fmt::format("{:016x}{:016x}", random.next(), drawn);
    case 3:
      return serialize_key(std::to_string(drawn), key_type::int64);
    default:
      return serialize_key(std::to_string(drawn % INT32_MAX), key_type::int32);
  }
}

}  // namespace

probed_growth probe_growth(const partitioner& source, growth_step step, const key_index& keys) {
  const instance placer(source, 1);
  const instance second_placer(source, 2);
  probed_growth result;
  for (key_id id = 0; id < keys.size() && !source.ignores_keys(); ++id) {
    const key_view key = keys.key(id);
    if (placer.scatters(key)) continue;
    const relocation::step move{placer.partition(key, step.from), placer.partition(key, step.to)};
    if (!step.from.contains(move.from) || !step.to.contains(move.to)) continue;
    if (!source.key_decides() && second_placer.partition(key, step.to) != move.to)
      result.is_erratic = true;
    ++result.keys;
    result.records += keys.records(id);
    result.moved.add(move, keys.records(id), step.from);
  }
  return result;
}

order_probe::order_probe(const partitioner& today, partition_count count, std::size_t keys)
    : today_(&today), count_(count) {
  if (today.ignores_keys()) return;
  const instance placer(today);
  split_mix random(1);
  keys_.reserve(keys);
  for (std::size_t number = 0; number < keys; ++number) {
    std::string key = made_up_key(number, random);
    if (placer.scatters(key_view(key))) continue;
    const partition_id home = placer.partition(key_view(key), count);
    if (count.contains(home)) keys_.push_back({std::move(key), home});
  }
}

bool order_probe::passes(const partitioner& source, partition_count count) const {
  // A partitioner that ignores keys has no order to lose.
  if (source.ignores_keys()) return today_->ignores_keys();
  const instance placer(source, 1);
  const instance second_placer(source, 2);
  return !keys_.empty() && std::ranges::all_of(keys_, [&](const homed_key& each) {
    const key_view key(each.key);
    if (placer.scatters(key)) return false;
    const partition_id target = placer.partition(key, count);
    return (target == each.home || !count_.contains(target)) &&
           (source.key_decides() || second_placer.partition(key, count) == target);
  });
}

bool gate_keeps_order(const partitioner& source, growth_step step, const key_index& keys) {
  const probed_growth own = probe_growth(source, step, keys);
  return !own.is_erratic && own.moved.keys_between_old == 0 &&
         order_probe(source, step.from, order_probe::thorough).passes(source, step.to);
}

}  // namespace keyway
