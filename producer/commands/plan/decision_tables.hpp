// Chooses the rows and tables that the text and HTML reports share.
#pragma once

#include <vector>

#include "commands/plan/decision.hpp"
#include "loader/config_lines.hpp"
#include "placement/figures.hpp"

namespace keyway {

[[nodiscard]] labelled_placement label_of(const plan_row& row);

// Returns a change for each partitioner to show. It starts today, or at that partitioner's own
// starting row, and ends at the count in focus.
[[nodiscard]] std::vector<placement_change> changes_to_show(const decision& plan);

// The table has every row, with each group's busiest consumer. It marks the advised row, which may
// be today's.
[[nodiscard]] table options_table(const decision& plan);

// Explains the columns of options_table(), one on each line.
[[nodiscard]] std::string options_legend(const decision& plan);

// Returns the balanced row at the count in focus, or else the first balanced row, or else null.
[[nodiscard]] const plan_row* fit_in_detail(const decision& plan);

// The result is empty unless there are several balanced rows to compare.
[[nodiscard]] std::optional<table> fits_table(const decision& plan);

// Returns the rows whose config is printed: the recommended row, and a requested change of
// partitioner.
[[nodiscard]] std::vector<const plan_row*> rows_to_configure(const decision& plan);

// Returns today's row, and the change in focus if there is one.
[[nodiscard]] std::vector<const plan_row*> rows_in_detail(const decision& plan);

[[nodiscard]] config_lines config_for(const plan_row& row, const question& request);

}  // namespace keyway
