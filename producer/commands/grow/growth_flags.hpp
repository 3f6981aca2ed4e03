#pragma once

#include "cli/command.hpp"
#include "kafka/growth/growth_terms.hpp"

namespace keyway {

// When and how a growth is made.
class growth_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Changes what a flag was given for, so that a second run needs none of them.
  void apply(growth_terms& terms) const;
  [[nodiscard]] bool names_a_way() const noexcept { return hold_until_ || drains_; }

 private:
  std::optional<std::string> hold_until_;
  std::optional<std::string> metadata_refresh_;
  std::optional<std::string> clock_skew_;
  std::optional<std::string> delivery_timeout_;
  bool drains_ = false;
  bool is_external_ = false;
};

}  // namespace keyway
