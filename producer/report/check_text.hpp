#pragma once

#include <string>

#include "report/results.hpp"

namespace keyway {

[[nodiscard]] const char* outcome_name(outcome result) noexcept;

[[nodiscard]] std::string check_text(const check_report& report);

}  // namespace keyway
