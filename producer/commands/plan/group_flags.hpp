#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "commands/plan/question.hpp"

namespace keyway {

// The consumer groups of a plan, and the rates that they face.
class group_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  void add_to(question& asked, bool measures_rate) const;

 private:
  std::vector<std::string> consumers_;
  std::vector<std::string> groups_;
  std::optional<std::string> assignor_;
  std::optional<std::string> consumer_rate_;
  std::optional<std::string> rate_;
};

}  // namespace keyway
