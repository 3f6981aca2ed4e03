#pragma once

#include <string>
#include <vector>

#include "commands/plan/decision.hpp"

namespace keyway {

// One object and a newline. Scripts rely on the fields: add, but never change one.
[[nodiscard]] std::string plan_json(const decision& made, const std::vector<std::string>& notes);

}  // namespace keyway
