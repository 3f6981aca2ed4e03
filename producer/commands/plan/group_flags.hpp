// Reads the flags that describe a plan's consumer groups and their rates.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "commands/plan/question.hpp"

namespace keyway {

class group_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  void add_to(question& request, bool measures_rate) const;

 private:
  std::vector<std::string> consumers_;
  std::vector<std::string> groups_;
  std::optional<std::string> assignor_;
  std::optional<std::string> consumer_rate_;
  std::optional<std::string> rate_;
};

}  // namespace keyway
