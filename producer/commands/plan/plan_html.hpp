#pragma once

#include <string>
#include <vector>

#include "commands/plan/decision.hpp"

namespace keyway {

// One page with no script and no link to anything else. `notes` say how the input was read.
[[nodiscard]] std::string plan_html(const decision& made, const std::vector<std::string>& notes);

}  // namespace keyway
