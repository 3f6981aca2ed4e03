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

// A prefix rule hashes each key to one of its entries, so it gets enough keys to reach them all.
std::vector<std::string> keys_with_rules(const partitioner& source) {
  constexpr std::size_t keys_for_each_entry = 24;
  constexpr std::size_t most_for_a_rule = 20'000;
  std::vector<std::string> keys;
  for (const rule_text& rule : source.rules()) {
    keys.push_back(rule.key);
    const std::size_t more =
        std::min(keys_for_each_entry * rule.partitions.size(), most_for_a_rule);
    for (std::size_t number = 0; rule.is_prefix && number < more; ++number)
      keys.push_back(rule.key + std::to_string(number));
  }
  return keys;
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
  std::vector<std::string> made_up = keys_with_rules(today);
  split_mix random(1);
  for (std::size_t number = 0; number < keys; ++number)
    made_up.push_back(made_up_key(number, random));
  keys_ = with_homes(std::move(made_up));
}

std::vector<order_probe::homed_key> order_probe::with_homes(std::vector<std::string> keys) const {
  std::vector<homed_key> homed;
  if (today_->ignores_keys()) return homed;
  const instance placer(*today_);
  for (std::string& key : keys) {
    if (placer.scatters(key_view(key))) continue;
    const partition_id home = placer.partition(key_view(key), count_);
    if (count_.contains(home)) homed.push_back({std::move(key), home});
  }
  return homed;
}

bool order_probe::passes(const partitioner& source, partition_count count) const {
  // A partitioner that ignores keys has no order to lose.
  if (source.ignores_keys()) return today_->ignores_keys();
  const instance placer(source, 1);
  const instance second_placer(source, 2);
  const auto keeps_order = [&](const homed_key& each) {
    const key_view key(each.key);
    if (placer.scatters(key)) return false;
    const partition_id target = placer.partition(key, count);
    return (target == each.home || (count.contains(target) && !count_.contains(target))) &&
           (source.key_decides() || second_placer.partition(key, count) == target);
  };
  return !keys_.empty() && std::ranges::all_of(keys_, keeps_order) &&
         std::ranges::all_of(with_homes(keys_with_rules(source)), keeps_order);
}

bool gate_keeps_order(const partitioner& source, growth_step step, const key_index& keys) {
  const probed_growth own = probe_growth(source, step, keys);
  return !own.is_erratic && own.moved.keys_between_old == 0 &&
         order_probe(source, step.from, order_probe::thorough).passes(source, step.to);
}

}  // namespace keyway
