// Checks JSON lines against the shape of one line, which is its text apart from its members'
// values. A tool writes nearly every line in one shape, and comparing is several times as fast as
// parsing. Use it only if `uses_vectors` is true.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/json_text.hpp"
#include "keys/lines.hpp"

namespace keyway {

class json_shape {
 public:
  using runs = line_runs<1>;

  // `line` holds one object and ends with its newline. `members` come from parse_json() of it.
  // There is no shape for a line with very many members, or with very long names or spacing.
  [[nodiscard]] static std::optional<json_shape> of(std::string_view line,
                                                    std::span<const json_member> members);

  // `starts` is one of the runs of `text`. The functions below take a line's position in that run.
  KEYWAY_TUNED void match(std::string_view text, std::span<const std::uint32_t> starts);

  // Returns true only if parse_json() would accept the line, and find the same names.
  [[nodiscard]] bool fits(std::size_t line) const noexcept {
    return ends_.back()[line] == starts_[line + 1];
  }

  // Call it only for a line that fits.
  [[nodiscard]] std::string_view value(std::size_t line, std::size_t member) const noexcept {
    const std::size_t step = member_steps_[member];
    return {text_ + ends_[step][line] + steps_[step].size, text_ + ends_[step + 1][line]};
  }

 private:
  // A step is some fixed text, and perhaps a value after it.
  struct step {
    std::array<char, wide::size> text;
    std::uint32_t size;
    bool has_value;
  };
  using line_positions = std::array<std::uint32_t, runs::most_lines>;

  // A step takes many times the memory of its text.
  static constexpr std::size_t most_steps = 512;

  json_shape() = default;
  // Returns false if there would be too many steps.
  [[nodiscard]] bool add_steps(std::string_view fixed, bool has_value);

  std::vector<step> steps_;
  std::vector<std::size_t> member_steps_;
  const char* text_ = nullptr;
  std::span<const std::uint32_t> starts_;
  // These say where each line is at the start, and after each step. A line that does not fit is
  // past its own end.
  std::vector<line_positions> ends_;
};

}  // namespace keyway
