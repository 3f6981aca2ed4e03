// Words what was observed of a live topic, for all the reports.
#pragma once

#include "base/table.hpp"
#include "commands/plan/decision_words.hpp"

namespace keyway {

// Returns an entry for each of the plan's findings, or a single entry that says that there is none.
[[nodiscard]] std::vector<finding_words> diagnosis_words(const decision& plan,
                                                         const live_evidence& live);

// Returns the same with a label before each headline, for the terminal and the page. It leaves out
// a next step that the conclusion has already given.
[[nodiscard]] std::vector<finding_words> labelled_diagnosis(const decision& plan,
                                                            const live_evidence& live);

// Says what was watched and what was read.
[[nodiscard]] std::string observation_words(const live_topic& topic);

// The table shows the lag and the owners for the group with the most lag. If there are more than
// `most_rows` partitions, it keeps those with the most lag or load.
[[nodiscard]] table live_partitions_table(const live_topic& topic, std::size_t most_rows);
[[nodiscard]] table live_groups_table(const live_topic& topic);

}  // namespace keyway
