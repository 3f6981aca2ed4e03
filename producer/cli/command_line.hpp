// Parses the command line, and prints --help and --version.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace keyway {

// Stores the arguments in the command that `words` name, and returns that command. Returns null
// after printing help or the version. Throws std::invalid_argument for bad usage.
[[nodiscard]] command* parse_command_line(std::vector<std::string> words,
                                          const command_list& commands);

[[nodiscard]] std::string_view version() noexcept;

// These are the parts of --help that the man pages repeat.
[[nodiscard]] std::string usage_of(const command_help& help);
[[nodiscard]] std::string heading_of(const argument& each);

}  // namespace keyway
