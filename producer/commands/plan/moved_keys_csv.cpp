#include "commands/plan/moved_keys_csv.hpp"

#include <fmt/core.h>

#include "keys/key_cells.hpp"

namespace keyway {

std::string moved_key_line(const moved_key& moved) {
  const auto [text, exact] = cells_of(moved.key.text());
  return fmt::format(
      "{},{},{},{},{}\n", text, moved.step.from.value(),
      moved.step.to == no_partition ? "several" : std::to_string(moved.step.to.value()),
      moved.records, exact);
}

}  // namespace keyway
