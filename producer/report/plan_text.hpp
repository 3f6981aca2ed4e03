#pragma once

#include <string>

#include "advice/decision.hpp"

namespace keyway {

[[nodiscard]] std::string plan_text(const decision& made);

}  // namespace keyway
