#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "commands/plan/plan_row.hpp"
#include "commands/plan/question.hpp"

namespace keyway {

// In the order in which they narrow the choice. One that no option meets is passed over.
enum class criterion : std::uint8_t {
  keeps_keys_together,
  headroom,
  thresholds,
  capacity,
  order,
  balance,
  even_division,
  few_moves
};

struct recommendation {
  std::size_t row = 0;
  std::size_t options = 0;
  std::vector<criterion> narrowed_by;
  std::vector<criterion> unmet;
  // Even this change is not worth making: it eases the busiest consumer, or else partition, by less
  // than 5%, and neither the headroom, a group's rate nor --max-skew calls for it.
  bool stay = false;
};

// rows.front() is today. None if no row is a change from it. For a live topic, order counts
// even without keys, since `grow` would otherwise need a drain.
[[nodiscard]] std::optional<recommendation> recommend(std::span<const plan_row> rows,
                                                      const question& asked, bool is_live = false);

[[nodiscard]] bool passes_skew(const plan_row& row, const question& asked) noexcept;
[[nodiscard]] bool passes_moved(const plan_row& row, const question& asked) noexcept;

}  // namespace keyway
