// Writes each shell's completion script from the commands' own lists of flags.
#pragma once

#include "cli/command.hpp"

namespace keyway {

[[nodiscard]] std::string bash_script(const std::vector<command_help>& helps);
[[nodiscard]] std::string zsh_script(const std::vector<command_help>& helps);
[[nodiscard]] std::string fish_script(const std::vector<command_help>& helps);

}  // namespace keyway
