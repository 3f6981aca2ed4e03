#include "analysis/order_probe.hpp"

#include <fmt/core.h>

#include "hashing/split_mix.hpp"
#include "keys/key_type.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

void add_made_up_keys(key_index& keys) {
  split_mix random(1);
  for (std::uint64_t number = 0; number < 20'000; ++number) {
    const std::uint64_t drawn = random.next() >> (1 + (number % 48));
    for (const std::string& key :
         {fmt::format("key-{}", number), std::to_string(drawn),
          fmt::format("{:016x}{:016x}", random.next(), drawn),
          serialize_key(std::to_string(drawn), key_type::int64),
          serialize_key(std::to_string(drawn % INT32_MAX), key_type::int32)}) {
      keys.add(key_view(key), 1);
    }
  }
}

}  // namespace

probed_growth probe_growth(const partitioner& source, growth_step step, const key_index& keys) {
  const instance asked(source, 1);
  const instance asked_again(source, 2);
  probed_growth found;
  for (key_id id = 0; id < keys.size() && !source.ignores_keys(); ++id) {
    const key_view key = keys.key(id);
    if (asked.scatters(key)) continue;
    const relocation::step move{asked.partition(key, step.from), asked.partition(key, step.to)};
    if (!step.from.contains(move.from) || !step.to.contains(move.to)) continue;
    if (!source.key_decides() && asked_again.partition(key, step.to) != move.to)
      found.is_erratic = true;
    ++found.keys;
    found.records += keys.records(id);
    found.moved.add(move, keys.records(id), step.from);
  }
  return found;
}

bool gate_keeps_order(const partitioner& source, growth_step step, const key_index& keys) {
  // It has no order to lose.
  if (source.ignores_keys()) return true;
  key_index made_up;
  add_made_up_keys(made_up);
  std::uint64_t placed = 0;
  for (const key_index* each : {&keys, &std::as_const(made_up)}) {
    const probed_growth found = probe_growth(source, step, *each);
    if (found.is_erratic || found.moved.keys_between_old > 0) return false;
    placed += found.keys;
  }
  return placed > 0;
}

}  // namespace keyway
