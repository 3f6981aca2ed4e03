// Prints a copy's plan and its outcome, as text and as JSON.
#pragma once

#include "commands/repartition/copy_words.hpp"
#include "loader/config_lines.hpp"

namespace keyway {

[[nodiscard]] std::string copy_plan_text(const copy_subject& subject);
[[nodiscard]] std::string copy_outcome_text(const copy_subject& subject, const finished_copy& done,
                                            const config_lines& config);

[[nodiscard]] std::string copy_plan_json(const copy_subject& subject, const config_lines& config);
[[nodiscard]] std::string copy_outcome_json(const copy_subject& subject, const finished_copy& done,
                                            const config_lines& config);

}  // namespace keyway
