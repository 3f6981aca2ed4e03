#pragma once

#include <string>

#include "commands/plan/decision.hpp"

namespace keyway {

[[nodiscard]] std::string plan_text(const decision& made);

}  // namespace keyway
