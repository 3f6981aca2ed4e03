#include <fmt/core.h>

#include <algorithm>

#include "base/calendar.hpp"
#include "base/markup.hpp"
#include "base/text.hpp"
#include "commands/survey/reports.hpp"

namespace keyway {
namespace {

constexpr const char* survey_style = R"css(
:root { --bad: #b3261e; }
@media screen and (prefers-color-scheme: dark) { :root { --bad: #f2857c; } }
body { max-width: 78rem; }
a { color: inherit; }
table { width: 100%; }
th, td { padding: .2rem .45rem; }
thead th { position: sticky; top: 0; background: var(--page); }
tr:target { background: var(--panel); scroll-margin-top: 3rem; }
td:first-child { white-space: nowrap; font-weight: 600; }
td:nth-child(2) { overflow-wrap: anywhere; min-width: 9rem; }
td svg { width: 13rem; height: 1.9rem; color: var(--s0); }
td path { fill: currentColor; }
td .reference { vector-effect: non-scaling-stroke; stroke-dasharray: 2 2; opacity: .7; }
.error td:first-child, .error svg { color: var(--bad); }
.warning svg { color: var(--s1); }
.healthy td:first-child, .empty td { color: var(--faint); font-weight: 400; }
.finding { margin: .5rem 0; padding: .4rem .9rem; }
.finding h3 { margin: 0; overflow-wrap: anywhere; }
.finding.error { border-color: var(--bad); }
.finding.warning { border-color: var(--s1); }
summary { cursor: pointer; }
summary h2 { display: inline; }
details { margin-top: 1.6rem; }
@media screen and (max-width: 70rem) { .topics { overflow-x: auto; } }
)css";

// Every picture has room for twice the mean, so that an even topic looks half full and flat.
std::string load_picture(const topic_row& topic) {
  constexpr double height = 30;
  const std::vector<std::uint64_t>& loads = topic.records_per_partition;
  if (loads.empty()) return {};
  const auto busiest = std::ranges::max_element(loads);
  const double mean = share_of(topic.sampled_records(), loads.size());
  const double scale = height / std::max(2 * mean, static_cast<double>(*busiest));
  const double width = loads.size() > 64 ? 1 : 0.8;
  std::string bars;
  for (std::size_t at = 0; at < loads.size(); ++at) {
    if (loads[at] == 0) continue;
    const double bar = std::max(scale * static_cast<double>(loads[at]), 1.0);
    bars += fmt::format("M{} {}v-{:.1f}h{}V{}z", at, height, bar, width, height);
  }
  const std::string summary =
      fmt::format("Partition {} is the busiest, with {} of {}. {} of {} have none.",
                  busiest - loads.begin(), percent(*busiest, topic.sampled_records()),
                  counted(topic.sampled_records(), "sampled record"), std::ranges::count(loads, 0U),
                  counted(loads.size(), "partition"));
  return fmt::format(
      R"(<svg role="img" viewBox="0 0 {0} {1}" preserveAspectRatio="none">{2}<path d="{3}"/>)"
      R"(<line class="reference" x2="{0}" y1="{4:.1f}" y2="{4:.1f}"/></svg>)",
      loads.size(), height, element("title", summary), bars, height - (scale * mean));
}

std::string topics_html(const survey_result& survey) {
  constexpr std::size_t picture_column = 5;
  const table cells = topics_table(survey, 249);
  std::string markup = R"(<div class="topics"><table><thead>)";
  for (std::size_t at = 0; at < cells.rows().size(); ++at) {
    const topic_row* topic = at == 0 ? nullptr : &survey.topics[at - 1];
    markup += topic == nullptr
                  ? "<tr>"
                  : fmt::format(R"(<tr id="topic-{}" class="{}">)", at - 1,
                                topic_status_names[static_cast<std::size_t>(topic->status())]);
    for (std::size_t column = 0; column < cells.alignment().size(); ++column) {
      if (column == picture_column) {
        markup += topic == nullptr ? element("th", "load on each partition")
                                   : "<td>" + load_picture(*topic) + "</td>";
      }
      markup += element(topic == nullptr ? "th" : "td", cells.rows()[at][column],
                        cells.alignment()[column] == 'r' ? R"(class="number")" : "");
    }
    markup += topic == nullptr ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  return markup + "</tbody></table></div>\n";
}

// A long list starts folded, so that the table of topics stays within reach.
std::string findings_html(const survey_result& survey, severity level, const char* heading) {
  constexpr std::size_t most_unfolded = 4;
  const std::vector<placed_finding> findings = findings_to_show(survey, level);
  if (findings.empty()) return {};
  std::string markup =
      fmt::format(R"(<details id="{}s"{}><summary>{}</summary>)", name_of(level),
                  findings.size() <= most_unfolded ? " open" : "",
                  element("h2", fmt::format("{} ({})", heading, grouped(findings.size()))));
  for (const auto& [topic, finding] : findings) {
    const std::string subject =
        topic == nullptr
            ? "The cluster"
            : element("a", printable(topic->name),
                      fmt::format(R"(href="#topic-{}")", topic - survey.topics.data()));
    markup += fmt::format(R"(<div class="finding {}"><h3>{}: {}</h3>{}{}</div>)", name_of(level),
                          subject, escaped(finding->kind), element("p", finding->text),
                          finding->next.empty() ? "" : element("pre", finding->next));
    markup += '\n';
  }
  return markup + "</details>\n";
}

}  // namespace

std::string survey_html(const survey_result& survey) {
  std::string body = element("p", tally_text(survey), R"(id="tally")");
  body += element("p",
                  fmt::format("Surveyed {} at {}. {}", shown_key(survey.brokers, 100),
                              utc_text(survey.finished_at), cost_text(survey)),
                  R"(class="faint")");
  if (survey.omits_secrets) body += element("p", omitted_secrets_text, R"(class="faint")");
  body += findings_html(survey, severity::error, "Errors");
  body += findings_html(survey, severity::warning, "Warnings");
  body += findings_html(survey, severity::info, "Notes");
  body += element("h2", "Topics, worst first");
  body +=
      element("p",
              "Each bar is one partition's share of the sample, from partition 0 on the left. The "
              "dashed line is the mean. Skew is the highest bar divided by the mean.",
              R"(class="faint")");
  return whole_page("Survey of a Kafka cluster", body + topics_html(survey), survey_style);
}

}  // namespace keyway
