// Runs the program that `keyway exec` wraps.
#pragma once

#include <string>
#include <vector>

namespace keyway {

// Runs a program with this process's environment, passes on the signals that are sent to this
// process, and returns the wait status. As in a shell, a program that cannot be run exits with 127
// if it is missing, and otherwise with 126. The process must have no other threads.
[[nodiscard]] int supervise(std::vector<std::string> command);

}  // namespace keyway
