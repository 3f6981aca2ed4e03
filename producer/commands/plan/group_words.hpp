// Consumer groups in sentences and cells, for the terminal and for HTML. All of it is printable.
#pragma once

#include <string>
#include <vector>

#include "base/table.hpp"
#include "commands/plan/decision.hpp"

namespace keyway {

// "billing (4 consumers, range)"
[[nodiscard]] std::string group_words(const consumer_group& group);

// "31.2%", or "25.0% to 33.1%"
[[nodiscard]] std::string busiest_words(const group_outcome& outcome);

// Who is idle, what changes hands, and who falls behind.
[[nodiscard]] std::string outcome_words(const decision& made, const plan_row& row,
                                        std::size_t group);

// Empty for a group without a rate.
[[nodiscard]] std::string needs_words(const decision& made, std::size_t group);

// A row for each consumer, or for the `most` busiest.
[[nodiscard]] table consumers_table(const decision& made, const plan_row& row, std::size_t group,
                                    std::size_t most);

}  // namespace keyway
