// What was seen of a live topic, in sentences and tables that the reports share.
#pragma once

#include "base/table.hpp"
#include "commands/plan/decision_words.hpp"
#include "findings/diagnosis.hpp"

namespace keyway {

// As JSON has it.
[[nodiscard]] const char* trouble_name(trouble cause) noexcept;

// One for each of the plan's findings, or one that says there is none.
[[nodiscard]] std::vector<finding_words> diagnosis_words(const decision& plan,
                                                         const live_evidence& live);

// The detail and the next step.
[[nodiscard]] std::string full_detail(const finding_words& words);

// "partitions 1, 2 and 5"
[[nodiscard]] std::string partitions_words(const std::vector<std::int32_t>& partitions);

// What was watched and read.
[[nodiscard]] std::string observation_words(const live_topic& topic);

// With the lag and owners of the group that has the most lag. Of more than `most_rows` partitions,
// those with the most lag or load.
[[nodiscard]] table live_partitions_table(const live_topic& topic, std::size_t most_rows);
[[nodiscard]] table live_groups_table(const live_topic& topic);

}  // namespace keyway
