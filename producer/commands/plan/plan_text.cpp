#include "commands/plan/plan_text.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/decision_words.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"
#include "findings/risk_words.hpp"
#include "loader/config_lines.hpp"

namespace keyway {
namespace {

std::string opening_text(const decision& made) {
  const conclusion_text words = conclusion_words(made);
  return paragraph("Conclusion: " + words.headline) + paragraph("Next: " + words.next) +
         (words.command.empty() ? "" : "  " + words.command + '\n') + '\n';
}

std::string outlook_text(const decision& made, const growth_outlook& outlook) {
  if (!shows_risks(made, outlook)) return "";
  return risks_subject(made, outlook) + ":\n" + observed_risks_text(outlook.facts) +
         (shows_standing_risks(made) ? standing_risks_text(outlook.facts) : "") + '\n';
}

std::string live_text(const decision& made, const live_evidence& live) {
  const live_topic& topic = live.topic;
  constexpr std::size_t most_findings = 5;
  std::string text = paragraph(observation_words(topic)) + '\n';
  const std::vector<finding_words> findings = diagnosis_words(made, live);
  for (std::size_t at = 0; at < std::min(findings.size(), most_findings); ++at) {
    text += paragraph((at == 0 ? "Diagnosis: " : "Also: ") + findings[at].headline) +
            paragraph(at == 0 && conclude(made) == conclusion_kind::finding
                          ? findings[at].detail
                          : full_detail(findings[at])) +
            '\n';
  }
  if (findings.size() > most_findings)
    text += fmt::format("--json and --html have {} more.\n\n", findings.size() - most_findings);
  text += live_partitions_table(topic, 48).text() + '\n';
  return topic.groups.empty() ? text : text + live_groups_table(topic).text() + '\n';
}

std::string remedies_text(const decision& made) {
  std::string text;
  for (const remedy& each : made.remedies) {
    text +=
        paragraph(remedy_words(made, each)) + "  --partitioner " + shell_word(each.spec) + "\n\n";
  }
  return text;
}

std::string groups_text(const decision& made) {
  std::string text;
  for (std::size_t group = 0; group < made.asked.groups.size(); ++group) {
    for (const plan_row* row : rows_in_detail(made)) {
      text +=
          fmt::format("At {}, {}:\n{}{}\n", row_words(*row), group_words(made.asked.groups[group]),
                      consumers_table(made, *row, group, 16).text(2),
                      paragraph(outcome_words(made, *row, group), 2));
    }
    if (const std::string needs = needs_words(made, group); !needs.empty())
      text += paragraph(needs, 2) + '\n';
  }
  return text;
}

std::string config_text(const decision& made) {
  std::string text;
  for (const plan_row* row : rows_to_configure(made)) {
    text += producer_config_text(row->source.spec(), config_for(*row, made.asked.topic));
    text += '\n';
  }
  return text.empty() || &made.advised() != &made.today() ? text
                                                          : "Only if you change anyway:\n" + text;
}

}  // namespace

std::string plan_text(const decision& made) {
  const finding_words verdict = verdict_words(made);
  std::string text = opening_text(made) + (made.live ? live_text(made, *made.live) : "");
  text += stream_text(made.stream) + "\n\n" + paragraph("Verdict: " + verdict.headline) +
          paragraph(full_detail(verdict)) + '\n';
  const std::vector<placement_change> changes = changes_to_show(made);
  for (const placement_change& change : changes) text += bars_text(change) + '\n';
  if (!made.stream.hottest.empty()) text += hottest_table(made.stream, changes).text() + '\n';
  text += remedies_text(made) + groups_text(made) + options_table(made).text();
  text += made.rows.back().placed.moved ? std::string(summary_legend) + "\n\n" : "\n";
  if (const auto& best = made.recommended) {
    const std::string command = later_command(made);
    const finding_words words = recommendation_words(made, *best);
    text += paragraph(recommendation_label(made) + (": " + words.headline)) +
            paragraph(words.detail) + (command.empty() ? "" : "  " + command + '\n') + '\n' +
            config_text(made);
  }
  if (made.outlook) text += outlook_text(made, *made.outlook);
  for (const std::string& warning : warning_words(made)) text += paragraph("Warning: " + warning);
  for (const std::string& assumption : assumption_words(made)) text += paragraph(assumption);
  return text;
}

}  // namespace keyway
