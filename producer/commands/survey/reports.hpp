// Prints a survey in each of its forms.
#pragma once

#include "base/table.hpp"
#include "commands/survey/survey.hpp"

namespace keyway {

[[nodiscard]] std::string survey_text(const survey_result& survey);
[[nodiscard]] std::string survey_json(const survey_result& survey);
[[nodiscard]] std::string survey_html(const survey_result& survey);
// No key is in any label.
[[nodiscard]] std::string survey_metrics(const survey_result& survey);

// The text and the page share the rest.

// There is a row for each topic, in order, below the heading.
[[nodiscard]] table topics_table(const survey_result& survey, std::size_t longest_name);
// Returns a sentence that counts the topics by status.
[[nodiscard]] std::string tally_text(const survey_result& survey);
// Says how much was read.
[[nodiscard]] std::string cost_text(const survey_result& survey);

struct placed_finding {
  const topic_row* topic;  // This is null for a finding about the cluster.
  const survey_finding* finding;
};

// Returns the findings of one severity. It leaves out those that only say that a topic is empty,
// and gives a finding about two topics once.
[[nodiscard]] std::vector<placed_finding> findings_to_show(const survey_result& survey,
                                                           severity level);

inline constexpr const char* omitted_secrets_text =
    "Add your -X and --token-command flags to each command.";

}  // namespace keyway
