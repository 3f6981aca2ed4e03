#pragma once

#include <functional>

#include "commands/check/checks.hpp"

namespace keyway {

// Runs a check in a child process, so that a crash or a hang of a minute is a finding too. The
// process must have no other threads.
[[nodiscard]] finding run_isolated(const std::function<finding()>& check);

}  // namespace keyway
