// Words a plan's consumer groups for the text and HTML reports. Every result is printable.
#pragma once

#include <string>

#include "base/table.hpp"
#include "commands/plan/decision.hpp"

namespace keyway {

// Returns a phrase such as "billing (4 consumers, range assignor)".
[[nodiscard]] std::string group_words(const consumer_group& group);

// Returns a rate as "1,200", or as "0.25" if it is small.

// Returns the line above a group's table of consumers.
[[nodiscard]] std::string group_heading(const decision& plan, const plan_row& row,
                                        std::size_t group);

// Returns the busiest consumer's share, as "31.2%" or "25.0% to 33.1%".
[[nodiscard]] std::string busiest_words(const group_outcome& outcome);

// Says who is idle, who falls behind, and which partitions change owner.
[[nodiscard]] std::string outcome_words(const decision& plan, const plan_row& row,
                                        std::size_t group);

// Returns "" for a group without a rate.
[[nodiscard]] std::string needs_words(const decision& plan, std::size_t group);

// The table has a row for each consumer, or only for the `most` busiest consumers.
[[nodiscard]] table consumers_table(const decision& plan, const plan_row& row, std::size_t group,
                                    std::size_t most);

}  // namespace keyway
