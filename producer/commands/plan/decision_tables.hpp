// The tables of a decision, which the terminal and HTML reports share.
#pragma once

#include <vector>

#include "commands/plan/decision.hpp"
#include "loader/config_lines.hpp"
#include "placement/figures.hpp"

namespace keyway {

[[nodiscard]] labelled_placement label_of(const plan_row& row);

// For each partitioner asked about: from today, or from its own start, to the count in focus.
[[nodiscard]] std::vector<placement_change> changes_to_show(const decision& made);

// Every row, with each group's busiest consumer and a mark on the advised one, which may be
// today's.
[[nodiscard]] table options_table(const decision& made);

// Whose config to print: the recommended row, and a change of partitioner that was asked about.
[[nodiscard]] std::vector<const plan_row*> rows_to_configure(const decision& made);

// Today, and the change in focus if there is one.
[[nodiscard]] std::vector<const plan_row*> rows_in_detail(const decision& made);

[[nodiscard]] config_lines config_for(const plan_row& row,
                                      const std::optional<std::string>& given_topic);

}  // namespace keyway
