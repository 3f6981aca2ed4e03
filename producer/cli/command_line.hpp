// Parses the command line, and prints --help and --version.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace keyway {

// Stores the arguments in the command that `words` name, and returns that command. Returns null
// after printing help or the version. Throws std::invalid_argument for bad usage.
[[nodiscard]] command* parse_command_line(std::vector<std::string> words,
                                          std::span<const std::unique_ptr<command>> commands);

}  // namespace keyway
