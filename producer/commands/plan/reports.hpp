// Prints a plan as text, as JSON or as an HTML page. `notes` say how the input was read.
#pragma once

#include "commands/plan/decision.hpp"

namespace keyway {

[[nodiscard]] std::string plan_text(const decision& plan);

// Scripts rely on the fields, so add fields and never change one.
[[nodiscard]] std::string plan_json(const decision& plan, const std::vector<std::string>& notes);

// The page has no script and no link to anything else.
[[nodiscard]] std::string plan_html(const decision& plan, const std::vector<std::string>& notes);

}  // namespace keyway
