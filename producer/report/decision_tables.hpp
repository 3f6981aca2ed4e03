// The tables of a decision, which the terminal and HTML reports share.
#pragma once

#include <vector>

#include "advice/decision.hpp"
#include "report/figures.hpp"

namespace keyway {

[[nodiscard]] labelled_placement label_of(const plan_row& row);

// For each partitioner asked about: from today, or from its own start, to the count in focus.
[[nodiscard]] std::vector<placement_change> changes_to_show(const decision& made);

// Every row, with each group's busiest consumer and a mark on the recommended one.
[[nodiscard]] table options_table(const decision& made);

// Today, and the change in focus if there is one.
[[nodiscard]] std::vector<const plan_row*> rows_in_detail(const decision& made);

}  // namespace keyway
