// Protects `keyway check` from a partitioner that crashes or hangs.
#pragma once

#include <functional>

#include "commands/check/checks.hpp"

namespace keyway {

// Runs a check in a child process. A crash, or a hang of one minute, becomes a failed finding. The
// calling process must have no other threads.
[[nodiscard]] finding run_isolated(const std::function<finding()>& check);

}  // namespace keyway
