#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace keyway {

// Fills in the command that `words` name, and returns it, or returns null after printing help or
// the version. Throws std::invalid_argument.
[[nodiscard]] command* parse_command_line(std::vector<std::string> words,
                                          std::span<const std::unique_ptr<command>> commands);

}  // namespace keyway
