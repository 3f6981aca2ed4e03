#include <fmt/core.h>

#include <ranges>

#include "base/text.hpp"
#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"
#include "commands/plan/reports.hpp"
#include "findings/risk_words.hpp"
#include "loader/config_lines.hpp"

namespace keyway {
namespace {

std::string opening_text(const decision& plan) {
  const conclusion_text words = conclusion_words(plan);
  return paragraph("Conclusion: " + words.headline) + paragraph("Next: " + words.next) +
         (words.command.empty() ? "" : "  " + words.command + '\n') + '\n';
}

std::string outlook_text(const decision& plan, const growth_outlook& outlook) {
  if (!shows_risks(plan, outlook)) return "";
  return risks_subject(plan, outlook) + ":\n" + observed_risks_text(outlook.facts) +
         (shows_standing_risks(plan) ? standing_risks_text(outlook.facts) : "") + '\n';
}

std::string live_text(const decision& plan, const live_evidence& live) {
  const live_topic& topic = live.topic;
  constexpr std::size_t most_findings = 5;
  std::string text = paragraph(observation_words(topic)) + '\n';
  const std::vector<finding_words> findings = labelled_diagnosis(plan, live);
  for (const finding_words& each : findings | std::views::take(most_findings))
    text += paragraph(each.headline) + paragraph(each.body()) + '\n';
  if (findings.size() > most_findings)
    text += fmt::format("--json and --html show {} more findings.\n\n",
                        findings.size() - most_findings);
  text += live_partitions_table(topic, 48).text() + '\n';
  return topic.groups.empty() ? text : text + live_groups_table(topic).text() + '\n';
}

std::string remedies_text(const decision& plan) {
  std::string text;
  for (const remedy& each : plan.remedies) {
    text +=
        paragraph(remedy_words(plan, each)) + "  --partitioner " + shell_word(each.spec) + "\n\n";
  }
  return text;
}

std::string groups_text(const decision& plan) {
  std::string text;
  for (std::size_t group = 0; group < plan.request.groups.size(); ++group) {
    for (const plan_row* row : rows_in_detail(plan)) {
      text += fmt::format("{}:\n{}{}\n", group_heading(plan, *row, group),
                          consumers_table(plan, *row, group, 16).text(2),
                          paragraph(outcome_words(plan, *row, group), 2));
    }
    if (const std::string needs = needs_words(plan, group); !needs.empty())
      text += paragraph(needs, 2) + '\n';
  }
  return text;
}

std::string fits_text(const decision& plan) {
  const plan_row* fit = fit_in_detail(plan);
  if (fit == nullptr || !fit->balance) return "";
  const std::optional<table> fits = fits_table(plan);
  return paragraph(balance_words(fit->placed, *fit->balance)) + '\n' +
         (fits ? fits->text() + '\n' : "");
}

std::string config_text(const decision& plan) {
  std::string text;
  for (const plan_row* row : rows_to_configure(plan)) {
    text += producer_config_text(partitioner_words(row->source), config_for(*row, plan.request));
    text += '\n';
  }
  return text.empty() || &plan.advised() != &plan.today() ? text
                                                          : "Only if you change anyway:\n" + text;
}

}  // namespace

std::string plan_text(const decision& plan) {
  const finding_words verdict = verdict_words(plan);
  std::string text = opening_text(plan) + (plan.live ? live_text(plan, *plan.live) : "");
  text += stream_text(plan.stream) + "\n\n" + paragraph("Verdict: " + verdict.headline) +
          paragraph(verdict.body()) + '\n';
  const std::vector<placement_change> changes = changes_to_show(plan);
  for (const placement_change& change : changes) text += bars_text(change) + '\n';
  if (!plan.stream.hottest.empty()) text += hottest_table(plan.stream, changes).text() + '\n';
  text += remedies_text(plan) + groups_text(plan) + options_table(plan).text() +
          options_legend(plan) + "\n\n" + fits_text(plan);
  if (const auto& best = plan.recommended) {
    const std::string command = later_command(plan);
    const finding_words words = recommendation_words(plan, *best);
    text += paragraph(recommendation_label(plan) + (": " + words.headline)) +
            paragraph(words.detail) + (command.empty() ? "" : "  " + command + '\n') + '\n' +
            config_text(plan);
  }
  if (plan.outlook) text += outlook_text(plan, *plan.outlook);
  for (const std::string& warning : warning_words(plan)) text += paragraph("Warning: " + warning);
  for (const std::string& assumption : assumption_words(plan)) text += paragraph(assumption);
  return text;
}

}  // namespace keyway
