// Parses the flags that say when and how a growth happens.
#pragma once

#include "cli/command.hpp"
#include "kafka/growth/growth_terms.hpp"

namespace keyway {

class growth_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Changes only the terms whose flag was given, so a second run need not repeat the flags.
  void apply(growth_terms& terms) const;
  [[nodiscard]] bool names_a_way() const noexcept { return hold_until_ || drains_; }
  [[nodiscard]] bool drains() const noexcept { return drains_; }

 private:
  std::optional<std::string> hold_until_;
  std::optional<std::string> metadata_refresh_;
  std::optional<std::string> clock_skew_;
  std::optional<std::string> delivery_timeout_;
  bool drains_ = false;
  bool is_external_ = false;
};

}  // namespace keyway
