#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "commands/survey/reports.hpp"

namespace keyway {
namespace {

std::string status_cell(const topic_row& topic) {
  constexpr std::array cells{"ERROR", "NOT READ", "WARNING", "ok", "empty"};
  return cells[static_cast<std::size_t>(topic.status())];
}

std::string hottest_cell(const topic_row& topic) {
  if (!topic.hottest) return "-";
  if (topic.hottest->size.records == 1) return "none repeats";
  return shown_key(topic.hottest->label(), 20) + ' ' + percent(topic.hottest_share().value_or(0));
}

std::string lag_cell(const topic_row& topic) {
  if (topic.groups.empty()) return "-";
  const bool is_bound = std::ranges::any_of(topic.groups, &group_row::is_lag_a_lower_bound);
  return (is_bound ? "≥" : "") + grouped(topic.lag());
}

std::string findings_text(const survey_result& survey, severity level, const char* heading) {
  std::string text;
  for (const auto& [topic, finding] : findings_to_show(survey, level)) {
    text += fmt::format("  {}{}: {}\n", topic == nullptr ? "the cluster" : printable(topic->name),
                        finding->other_topic ? " and " + printable(*finding->other_topic) : "",
                        finding->kind);
    text += paragraph(finding->text, 4);
    if (!finding->next.empty()) text += "    $ " + finding->next + '\n';
  }
  return text.empty() ? text : fmt::format("{}\n{}\n", heading, text);
}

}  // namespace

table topics_table(const survey_result& survey, std::size_t longest_name) {
  table rows("llrrrllrr");
  rows.add({"status", "topic", "partitions", "records/s", "skew", "writer", "hottest key", "groups",
            "lag"});
  for (const topic_row& topic : survey.topics) {
    const std::optional<double> skew = topic.busiest_over_mean();
    rows.add({status_cell(topic), shown_key(topic.name, longest_name),
              topic.partitions ? grouped(static_cast<std::uint64_t>(*topic.partitions)) : "-",
              topic.rate ? rate_text(*topic.rate) : "-", skew ? fmt::format("{:.2f}", *skew) : "-",
              topic.is_read() ? topic.writer : '(' + topic.unread_reason + ')', hottest_cell(topic),
              topic.rate ? grouped(topic.groups.size()) : "-", lag_cell(topic)});
  }
  return rows;
}

std::string tally_text(const survey_result& survey) {
  constexpr std::array words{"with errors", "not read", "with warnings", "ok", "empty"};
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (const std::uint64_t count = survey.count(static_cast<topic_status>(at)); count > 0)
      parts.push_back(grouped(count) + ' ' + words[at]);
  }
  std::string text =
      counted(survey.topics.size(), "topic") + (parts.empty() ? "" : ": ") + listed(parts) + '.';
  if (survey.internal_topics_left_out == 0) return text;
  return text + fmt::format(" --internal would add {}.",
                            counted(survey.internal_topics_left_out, "internal topic"));
}

std::string cost_text(const survey_result& survey) {
  const auto read = std::ranges::count_if(survey.topics, &topic_row::is_read);
  return fmt::format(
      "Read {} from {} of {}, {} in all, in {}.", counted(survey.records_read, "record"),
      grouped(static_cast<std::uint64_t>(read)), counted(survey.topics.size(), "topic"),
      bytes_text(survey.bytes_read), duration_text(survey.seconds));
}

std::vector<placed_finding> findings_to_show(const survey_result& survey, severity level) {
  std::vector<placed_finding> shown;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const topic_row& topic : survey.topics) {
    for (const survey_finding& finding : topic.findings) {
      if (finding.level != level) continue;
      if (finding.other_topic) {
        if (pairs.contains({*finding.other_topic, topic.name})) continue;
        pairs.emplace(topic.name, *finding.other_topic);
      } else if (topic.is_empty && finding.kind == not_read_kind) {
        continue;
      }
      shown.push_back({&topic, &finding});
    }
  }
  for (const survey_finding& finding : survey.findings) {
    if (finding.level == level) shown.push_back({nullptr, &finding});
  }
  return shown;
}

std::string survey_text(const survey_result& survey) {
  std::string text;
  if (!survey.topics.empty()) {
    text = topics_table(survey, 48).text() +
           "Skew is the busiest partition's share of the sample, divided by the mean share.\n\n";
  }
  const std::string findings = findings_text(survey, severity::error, "Errors") +
                               findings_text(survey, severity::warning, "Warnings") +
                               findings_text(survey, severity::info, "Notes");
  text += findings;
  if (survey.omits_secrets && findings.find("    $ ") != std::string::npos)
    text += paragraph(omitted_secrets_text);
  return text + paragraph(tally_text(survey)) + cost_text(survey) + '\n';
}

}  // namespace keyway
