// A plan's conclusion and next step, with which every report opens.
#pragma once

#include "commands/plan/decision_words.hpp"

namespace keyway {

struct conclusion_text {
  const char* kind;  // as JSON has it
  bool is_trouble = false;
  std::string headline = {};
  std::string next = {};
  std::string command = {};  // for that step; empty if it has none
};

[[nodiscard]] conclusion_text conclusion_words(const decision& plan);

// The command that plans the recommended growth on the cluster, or nothing if there is none.
[[nodiscard]] std::string recommended_command(const decision& plan);

// The same, if a finding comes first and so the conclusion does not have it.
[[nodiscard]] std::string later_command(const decision& plan);

// The risks that a terminal or a page shows: all of them beside a growth that may be made, and
// otherwise those that were observed.
[[nodiscard]] bool shows_risks(const decision& plan, const growth_outlook& outlook);
[[nodiscard]] bool shows_standing_risks(const decision& plan);
// "Growing to 16 partitions under elastic", or "If the topic is to grow".
[[nodiscard]] std::string risks_subject(const decision& plan, const growth_outlook& outlook);

}  // namespace keyway
