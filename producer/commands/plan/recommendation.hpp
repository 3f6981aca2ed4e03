// Chooses the best of a plan's options. docs/planning.md explains the criteria.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "commands/plan/plan_row.hpp"
#include "commands/plan/question.hpp"

namespace keyway {

// The criteria narrow the choice in this order. A criterion that no option meets is skipped.
enum class criterion : std::uint8_t {
  keeps_keys_together,
  headroom,
  thresholds,
  capacity,
  order,
  tenants,
  balance,
  no_plugin,
  even_division,
  few_moves
};

struct recommendation {
  std::size_t row = 0;
  std::size_t options = 0;
  std::vector<criterion> narrowed_by;
  std::vector<criterion> unmet;
  bool passes_over_fit = false;  // A fit was about as even as this option.
  // Even the best change is not worth making. It relieves the busiest consumer or partition by less
  // than 5%, and no headroom, rate or --max-skew requires it.
  bool stay = false;
};

// The first row must be today's. The result is empty if no row is a change. For a live topic, order
// counts even without keys, because `grow` would otherwise need a drain.
[[nodiscard]] std::optional<recommendation> recommend(std::span<const plan_row> rows,
                                                      const question& request,
                                                      bool is_live = false);

[[nodiscard]] bool passes_skew(const plan_row& row, const question& request) noexcept;
[[nodiscard]] bool passes_moved(const plan_row& row, const question& request) noexcept;

}  // namespace keyway
