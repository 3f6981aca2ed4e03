#include "commands/plan/plan_html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "commands/plan/charts.hpp"
#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"
#include "commands/plan/markup.hpp"
#include "commands/plan/page_style.hpp"
#include "findings/risk_words.hpp"
#include "loader/config_lines.hpp"

namespace keyway {
namespace {

std::string section(const char* id, const char* title, const std::string& markup) {
  return markup.empty()
             ? ""
             : fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, markup);
}

std::string side_by_side(const std::string& markup) {
  return "<div class=\"pair\">" + markup + "</div>\n";
}

std::string finding_html(const char* id, const std::string& label, const finding_words& words,
                         bool is_trouble) {
  return fmt::format("<section id=\"{}\" class=\"finding{}\">{}{}</section>\n", id,
                     is_trouble ? " trouble" : "", element("h2", label + words.headline),
                     element("p", full_detail(words)));
}

std::string conclusion_html(const decision& made) {
  const conclusion_text words = conclusion_words(made);
  return fmt::format("<header id=\"conclusion\" class=\"finding{}\">{}{}{}</header>\n",
                     words.is_trouble ? " trouble" : "", element("h2", words.headline),
                     element("p", "Next: " + words.next),
                     words.command.empty() ? "" : element("pre", words.command));
}

std::string diagnosis_html(const decision& made, const live_evidence& live) {
  std::vector<finding_words> words = diagnosis_words(made, live);
  if (conclude(made) == conclusion_kind::finding) words.front().next.clear();
  std::string markup =
      finding_html("diagnosis", "Diagnosis: ", words.front(), !made.findings.empty());
  for (std::size_t at = 1; at < words.size(); ++at)
    markup += element("p", "Also: " + words[at].headline + ' ' + full_detail(words[at]),
                      R"(class="finding trouble")");
  return markup;
}

std::string live_html(const live_topic& topic) {
  return element("p", observation_words(topic)) + html_table(live_partitions_table(topic, 128)) +
         (topic.groups.empty()
              ? ""
              : element("h3", "Its groups") + html_table(live_groups_table(topic)));
}

std::string risks_html(const decision& made, const growth_outlook& outlook) {
  if (!shows_risks(made, outlook)) return "";
  std::string observed;
  std::string standing;
  for (const growth_risk& risk : outlook.risks) {
    const std::string text = printable(risk_text(risk, outlook.facts));
    if (risk.stops) {
      observed += element("p", "This stops it: " + text, R"(class="finding trouble")");
    } else {
      (risk.was_observed() ? observed : standing) += element("p", text);
    }
  }
  if (observed.empty())
    observed = element("p", "No risk was found in the topic, its groups or its replicas.");
  return element("h3", risks_subject(made, outlook)) + observed +
         (shows_standing_risks(made)
              ? element("h3", "For you to check, since the cluster cannot show it") + standing
              : "");
}

std::string findings_html(const decision& made) {
  const skew_cause cause = made.skew.cause;
  const bool is_skewed = cause != skew_cause::chance && cause != skew_cause::no_keys &&
                         cause != skew_cause::few_keys && !made.is_idle_since_growth &&
                         (cause != skew_cause::keyless_runs || made.is_misplaced());
  std::string markup = conclusion_html(made) + (made.live ? diagnosis_html(made, *made.live) : "");
  markup += finding_html("verdict", "Verdict: ", verdict_words(made), is_skewed);
  if (const auto& best = made.recommended) {
    markup += finding_html("recommendation", recommendation_label(made) + std::string(": "),
                           recommendation_words(made, *best), false);
    if (const std::string command = later_command(made); !command.empty())
      markup += element("pre", command);
  }
  for (const std::string& warning : warning_words(made))
    markup += element("p", "Warning: " + warning, R"(class="finding trouble")");
  for (const std::string& breach : breach_words(made))
    markup += element("p", "Check failed: " + breach, R"(class="finding trouble")");
  return markup;
}

const char* role_of(const decision& made, const plan_row& row) {
  if (&row == &made.today()) return "Today: ";
  if (&row != &made.advised()) return "Not recommended: ";
  return conclude(made) == conclusion_kind::change ? "After: " : "Best option: ";
}

std::string load_html(const decision& made) {
  double top = 1;
  for (const plan_row* row : rows_in_detail(made))
    top = std::max(top, static_cast<double>(std::ranges::max(row->placed.loads())));
  std::string charts;
  for (const plan_row* row : rows_in_detail(made)) {
    charts +=
        svg_of(column_chart{.title = role_of(made, *row) + row_words(*row),
                            .values = row->placed.loads(),
                            .marked = {},
                            .top = top,
                            .mean_label = fmt::format("mean; the busiest has {:.3f} times that",
                                                      row->placed.busiest_over_mean())});
  }
  return side_by_side(charts);
}

std::string moves_html(const decision& made) {
  std::vector rows{made.focus()};
  if (made.asked_change() != rows.front()) rows.push_back(made.asked_change());
  std::erase_if(
      rows, [](const plan_row* row) { return row == nullptr || !row->placed.moved_from_today; });
  double top = 1;
  for (const plan_row* row : rows)
    top = std::max(top, static_cast<double>(std::ranges::max(row->placed.records_per_partition)));
  std::string charts;
  for (const plan_row* row : rows) {
    const std::vector<std::uint64_t>& arrived = row->placed.arrived_per_partition;
    const std::uint64_t between_old =
        std::reduce(arrived.begin(), arrived.begin() + made.asked.counts.front().value());
    const std::uint64_t moved = row->placed.moved_from_today.value_or(relocation()).records;
    const std::uint64_t all = made.stream.total.records;
    charts += "<div>" +
              svg_of(column_chart{.title = role_of(made, *row) + row_words(*row),
                                  .values = row->placed.records_per_partition,
                                  .marked = arrived,
                                  .top = top,
                                  .mean_label = {}}) +
              element("p", fmt::format(
                               "{} move: {} to new partitions ({}), and {} between old ones ({}).",
                               percent(moved, all), counted(moved - between_old, "record"),
                               percent(moved - between_old, all), grouped(between_old),
                               percent(between_old, all))) +
              "</div>";
  }
  return charts.empty() ? "" : side_by_side(charts);
}

curve_chart sweep_chart(const decision& made, std::string title,
                        const std::function<double(const plan_row&)>& measure) {
  curve_chart chart{.title = std::move(title), .curves = {}, .ringed = {}};
  const auto point_of = [&](const plan_row& row) {
    return point{.x = 1.0 * row.placed.count().value(), .y = measure(row)};
  };
  for (const plan_row& row : made.rows) {
    if (made.asked.from_spec && &row == &made.today()) continue;
    if (row.is_start) chart.curves.push_back({.name = shown_spec(row.source.spec()), .points = {}});
    if (!row.is_as_written) chart.curves.back().points.push_back(point_of(row));
  }
  if (!made.recommended) return chart;
  chart.ringed = point_of(made.advised());
  chart.ring_label = fmt::format("{}: {}", recommendation_label(made), row_words(made.advised()));
  return chart;
}

std::string sweep_html(const decision& made) {
  std::string markup;
  if (made.asked.counts.size() > 2) {
    const bool by_group = !made.asked.groups.empty();
    curve_chart busiest = sweep_chart(
        made,
        by_group ? "Busiest consumer's share in " + group_words(made.asked.groups.front())
                 : "Busiest partition's share",
        [&](const plan_row& row) {
          return by_group ? row.groups.front().most_busiest_share : row.placed.busiest_share();
        });
    curve_chart moved = sweep_chart(made, "Records of keys that move", &plan_row::moved_share);
    curve even{.name = "perfectly even", .points = {}, .is_reference = true};
    curve least{.name = "least that fills the new partitions", .points = {}, .is_reference = true};
    for (const partition_count count : made.asked.counts) {
      const std::uint32_t sharers = std::min(
          count.unsigned_value(), by_group ? made.asked.groups.front().shape.members : UINT32_MAX);
      even.points.push_back({.x = 1.0 * count.value(), .y = 1.0 / sharers});
      least.points.push_back(
          {.x = 1.0 * count.value(), .y = least_moved_share(made.asked.counts.front(), count)});
    }
    busiest.curves.push_back(std::move(even));
    moved.curves.push_back(std::move(least));
    markup = side_by_side(svg_of(busiest) + svg_of(moved));
  }
  std::string figures = html_table(options_table(made));
  if (made.rows.back().placed.moved) figures += element("p", summary_legend, R"(class="legend")");
  if (made.rows.size() <= 24) return markup + figures;
  return markup + "<details>" + element("summary", "All " + counted(made.rows.size(), "row")) +
         figures + "</details>";
}

std::string groups_html(const decision& made) {
  std::string markup;
  for (std::size_t group = 0; group < made.asked.groups.size(); ++group) {
    std::string sides;
    for (const plan_row* row : rows_in_detail(made)) {
      sides += "<div>" +
               element("h3", fmt::format("At {}, {}", row_words(*row),
                                         group_words(made.asked.groups[group]))) +
               html_table(consumers_table(made, *row, group, 32)) +
               element("p", outcome_words(made, *row, group)) + "</div>";
    }
    markup += side_by_side(sides) + element("p", needs_words(made, group));
  }
  return markup;
}

std::string hot_keys_html(const decision& made) {
  if (made.stream.hottest.empty()) return "";
  std::string markup = html_table(hottest_table(made.stream, changes_to_show(made)));
  for (const remedy& each : made.remedies) {
    markup += element("p", remedy_words(made, each)) +
              element("pre", "--partitioner " + shell_word(each.spec));
  }
  return markup;
}

std::string config_html(const decision& made) {
  std::string markup;
  for (const plan_row* row : rows_to_configure(made)) {
    const config_lines config = config_for(*row, made.asked.topic);
    const auto block = [&](const char* client,
                           const std::optional<std::vector<std::string>>& lines) {
      return "<div>" + element("h3", shown_spec(row->source.spec()) + " in " + client) +
             element("pre", properties_text(lines)) + "</div>";
    };
    markup += side_by_side(block("librdkafka", config.librdkafka) + block("Java", config.java));
    for (const std::string& caution : config.cautions) markup += element("p", caution);
  }
  return markup;
}

}  // namespace

std::string plan_html(const decision& made, const std::vector<std::string>& notes) {
  const std::string title =
      made.asked.topic ? "Partition plan for " + *made.asked.topic : "Partition plan";
  std::string basis;
  for (const std::string& line : assumption_words(made)) basis += element("li", line);
  for (const std::string& note : notes) basis += element("li", "Note: " + printable(note) + '.');
  return fmt::format(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}<style>{}</style></head><body>
{}{}
{}</body></html>
)",
      element("title", title), page_style, element("h1", title),
      element("p", stream_text(made.stream), R"(id="stream" class="faint")"),
      findings_html(made) +
          section("risks", "Risks", made.outlook ? risks_html(made, *made.outlook) : "") +
          section("live", "The topic now", made.live ? live_html(made.live->topic) : "") +
          section("load",
                  made.stream.weighs_bytes ? "Bytes per partition" : "Records per partition",
                  load_html(made)) +
          section("moves", "Where records move", moves_html(made)) +
          section("options", "Counts and partitioners", sweep_html(made)) +
          section("consumers", "Consumers", groups_html(made)) +
          section("hot-keys", "Hot keys", hot_keys_html(made)) +
          section("config",
                  made.recommended && made.recommended->stay
                      ? "Producer config, only if you change anyway"
                      : "Producer config",
                  config_html(made)) +
          section("basis", "What this rests on", "<ul>" + basis + "</ul>"));
}

}  // namespace keyway
