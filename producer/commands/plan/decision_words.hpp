// Words a decision for the text, JSON and HTML reports. Every result is printable.
#pragma once

#include <string>
#include <vector>

#include "commands/plan/decision.hpp"
#include "findings/finding_words.hpp"

namespace keyway {

[[nodiscard]] const char* cause_name(const decision& plan) noexcept;
[[nodiscard]] finding_words verdict_words(const decision& plan);
[[nodiscard]] std::string remedy_words(const decision& plan, const remedy& each);
[[nodiscard]] finding_words recommendation_words(const decision& plan, const recommendation& best);
// Returns "Recommended", unless the plan's conclusion is something else.
[[nodiscard]] const char* recommendation_label(const decision& plan);

// These say which partitioner is assumed, that a growth moves no backlog, and what is estimated.
[[nodiscard]] std::vector<std::string> assumption_words(const decision& plan);
[[nodiscard]] std::vector<std::string> warning_words(const decision& plan);
[[nodiscard]] std::vector<std::string> hint_words(const decision& plan);
// Returns a sentence for each breach.
[[nodiscard]] std::vector<std::string> breach_words(const decision& plan);

// Returns a short spec, or a name in place of a spec with steps.
[[nodiscard]] std::string partitioner_words(const partitioner& source);

// Returns a phrase such as "16 partitions with murmur2".
[[nodiscard]] std::string row_words(const plan_row& row);

// Names whichever of --max-skew and --max-moved the user gave.
[[nodiscard]] std::string limit_flags(const question& request, const char* conjunction);

}  // namespace keyway
