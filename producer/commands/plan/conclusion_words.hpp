// Words a plan's conclusion and its next step.
#pragma once

#include "commands/plan/decision_words.hpp"

namespace keyway {

struct conclusion_text {
  const char* kind;  // This is the name that JSON uses.
  bool is_trouble = false;
  std::string headline = {};
  std::string next = {};
  std::string command = {};  // This is empty if the next step has no command.
};

[[nodiscard]] conclusion_text conclusion_words(const decision& plan);

// Returns the `grow` command for the recommended growth, or "" if there is none.
[[nodiscard]] std::string recommended_command(const decision& plan);

// Returns that command only if the conclusion is a finding, and so does not show it.
[[nodiscard]] std::string later_command(const decision& plan);

// Reports show every risk if a growth is recommended, and otherwise only the observed risks.
[[nodiscard]] bool shows_risks(const decision& plan, const growth_outlook& outlook);
[[nodiscard]] bool shows_standing_risks(const decision& plan);
// Returns a heading such as "Risks of growing to 16 partitions with elastic".
[[nodiscard]] std::string risks_subject(const decision& plan, const growth_outlook& outlook);

}  // namespace keyway
