#include "placement/key_slots.hpp"

#include <algorithm>
#include <bit>

#include "loader/stepped.hpp"
#include "options/plugin_instance.hpp"

namespace keyway {
namespace {

template <class Part>
Part part_from(const std::vector<keyway_setting>& options) {
  const keyway_setup raw{.struct_size = sizeof(keyway_setup),
                         .host = &silent_host,
                         .topic = "",
                         .settings = options.data(),
                         .setting_count = options.size(),
                         .has_hold = 0};
  return Part(setup(raw, {}));
}

// Two heavy keys should seldom share a cell, and all the cells should fit in a processor's cache.
std::uint32_t cells_for_each(partition_count from) {
  return std::clamp(std::bit_floor((1U << 18U) / from.unsigned_value()), 1024U, slot_count / 2);
}

}  // namespace

key_slots::key_slots(const partitioner& start, partition_count from)
    : key_slots(start, from, rows_of(start.options())) {}

key_slots::key_slots(const partitioner& start, partition_count from,
                     const std::vector<keyway_setting>& options)
    : steps_(steps_of(start)),
      from_(from.value()),
      cells_each_(cells_for_each(from)),
      function_(steps_.function),
      part_(part_from<key_part>(options)),
      empty_is_null_(start.options().contains("empty-keys") &&
                     start.options().at("empty-keys") == "as-null"),
      rules_(part_from<key_rules>(options)) {}

std::vector<std::int32_t> key_slots::targets_in(const planned_step& step) const {
  std::vector<std::int32_t> targets(cell_count());
  for (std::size_t cell = 0; cell < targets.size(); ++cell)
    targets[cell] = static_cast<std::int32_t>(cell / cells_each_);
  const std::uint32_t width = slot_count / cells_each_;
  for (const slot_move& move : step.moves) {
    const auto own = targets.begin() + (std::ptrdiff_t{move.source} * cells_each_);
    std::fill(own + (move.first / width), own + (move.last / width) + 1, move.target);
  }
  return targets;
}

std::vector<double> unseen_shares(const elastic_steps& steps, std::int32_t count) {
  std::vector<double> shares(static_cast<std::size_t>(steps.base), 1.0 / steps.base);
  const auto jump_to = [&](std::int32_t higher) {
    const double kept = static_cast<double>(shares.size()) / higher;
    for (double& share : shares) share *= kept;
    shares.resize(static_cast<std::size_t>(higher), 1.0 / higher);
  };
  for (const planned_step& step : steps.steps) {
    jump_to(step.from);
    const std::vector<double> before = shares;
    shares.resize(static_cast<std::size_t>(step.to));
    for (const slot_move& move : step.moves) {
      const auto source = static_cast<std::size_t>(move.source);
      const double moved = before[source] * (move.last - move.first + 1) / slot_count;
      shares[source] -= moved;
      shares[static_cast<std::size_t>(move.target)] += moved;
    }
  }
  jump_to(count);
  return shares;
}

}  // namespace keyway
