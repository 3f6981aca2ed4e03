// A decision in sentences, which the terminal, JSON and HTML reports share. All of it is printable.
#pragma once

#include <string>
#include <vector>

#include "commands/plan/conclusion.hpp"

namespace keyway {

struct finding_words {
  std::string headline;
  std::string detail;
  std::string next = {};  // what to do about it
};

[[nodiscard]] const char* cause_name(const decision& made) noexcept;
[[nodiscard]] finding_words verdict_words(const decision& made);
[[nodiscard]] std::string remedy_words(const decision& made, const remedy& each);
[[nodiscard]] finding_words recommendation_words(const decision& made, const recommendation& best);
// "Recommended", unless the plan's conclusion is something else.
[[nodiscard]] const char* recommendation_label(const decision& made);

// Which partitioner is taken to be in use, that growth moves no backlog, and what is estimated.
[[nodiscard]] std::vector<std::string> assumption_words(const decision& made);
[[nodiscard]] std::vector<std::string> warning_words(const decision& made);
[[nodiscard]] std::vector<std::string> hint_words(const decision& made);
// One for each threshold that a row passes.
[[nodiscard]] std::vector<std::string> breach_words(const decision& made);

// "16 partitions under murmur2"
[[nodiscard]] std::string row_words(const plan_row& row);

// Those of --max-skew and --max-moved that were given.
[[nodiscard]] std::string limit_flags(const question& asked, const char* conjunction);

}  // namespace keyway
