// Prints the results of `keyway check`, as text and as JSON.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "commands/check/checks.hpp"

namespace keyway {

struct check_report {
  struct row {
    std::string check;
    finding verdict;
  };

  std::string partitioner;
  std::string path;
  std::vector<row> rows = {};
  // The speed is measured only if no check failed.
  std::optional<double> nanoseconds_per_key = {};
  double murmur2_nanoseconds_per_key = 0;

  [[nodiscard]] bool passed() const noexcept {
    return std::ranges::none_of(
        rows, [](const row& each) { return each.verdict.result == outcome::failed; });
  }
};

[[nodiscard]] std::string check_text(const check_report& report);

[[nodiscard]] std::string check_json(const check_report& report);

}  // namespace keyway
