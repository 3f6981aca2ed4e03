#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "commands/plan/charts.hpp"
#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/group_words.hpp"
#include "commands/plan/live_words.hpp"
#include "commands/plan/reports.hpp"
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

std::string trouble_html(const std::string& text) {
  return element("p", text, R"(class="finding trouble")");
}

std::string finding_html(const char* id, const std::string& label, const finding_words& words,
                         bool is_trouble) {
  return fmt::format("<section id=\"{}\" class=\"finding{}\">{}{}</section>\n", id,
                     is_trouble ? " trouble" : "", element("h2", label + words.headline),
                     element("p", words.body()));
}

std::string conclusion_html(const decision& plan) {
  const conclusion_text words = conclusion_words(plan);
  return fmt::format("<header id=\"conclusion\" class=\"finding{}\">{}{}{}</header>\n",
                     words.is_trouble ? " trouble" : "", element("h2", words.headline),
                     element("p", "Next: " + words.next),
                     words.command.empty() ? "" : element("pre", words.command));
}

std::string diagnosis_html(const decision& plan, const live_evidence& live) {
  const std::vector<finding_words> words = labelled_diagnosis(plan, live);
  std::string markup = finding_html("diagnosis", "", words.front(), !plan.findings.empty());
  for (const finding_words& each : std::span(words).subspan(1)) markup += trouble_html(each.text());
  return markup;
}

std::string live_html(const live_topic& topic) {
  return element("p", observation_words(topic)) + html_table(live_partitions_table(topic, 128)) +
         (topic.groups.empty()
              ? ""
              : element("h3", "Consumer groups") + html_table(live_groups_table(topic)));
}

std::string risks_html(const decision& plan, const growth_outlook& outlook) {
  if (!shows_risks(plan, outlook)) return "";
  std::string observed;
  std::string standing;
  for (const growth_risk& risk : outlook.risks) {
    const std::string text = printable(risk_text(risk, outlook.facts));
    if (risk.stops) {
      observed += trouble_html("This risk stops the change: " + text);
    } else {
      (risk.was_observed() ? observed : standing) += element("p", text);
    }
  }
  if (observed.empty())
    observed = element("p", "No risk was found in the topic, its groups or its replicas.");
  return element("h3", risks_subject(plan, outlook)) + observed +
         (shows_standing_risks(plan)
              ? element("h3", "Check these yourself, because keyway cannot see them") + standing
              : "");
}

std::string findings_html(const decision& plan) {
  std::string markup = conclusion_html(plan) + (plan.live ? diagnosis_html(plan, *plan.live) : "");
  markup += finding_html("verdict", "Verdict: ", verdict_words(plan), plan.is_skewed());
  if (const auto& best = plan.recommended) {
    markup += finding_html("recommendation", recommendation_label(plan) + std::string(": "),
                           recommendation_words(plan, *best), false);
    if (const std::string command = later_command(plan); !command.empty())
      markup += element("pre", command);
  }
  for (const std::string& warning : warning_words(plan))
    markup += trouble_html("Warning: " + warning);
  for (const std::string& breach : breach_words(plan))
    markup += trouble_html("Check failed: " + breach);
  return markup;
}

const char* role_of(const decision& plan, const plan_row& row) {
  if (&row == &plan.today()) return "Today: ";
  if (&row != &plan.advised()) return "Not recommended: ";
  return plan.conclusion == conclusion_kind::change ? "After: " : "Best option: ";
}

std::string load_html(const decision& plan) {
  double top = 1;
  for (const plan_row* row : rows_in_detail(plan))
    top = std::max(top, static_cast<double>(std::ranges::max(row->placed.loads())));
  std::string charts;
  for (const plan_row* row : rows_in_detail(plan)) {
    charts += svg_of(column_chart{
        .title = role_of(plan, *row) + row_words(*row),
        .values = row->placed.loads(),
        .marked = {},
        .top = top,
        .mean_label = fmt::format("mean load (the busiest partition has {:.3f} times the mean)",
                                  row->placed.busiest_over_mean())});
  }
  return side_by_side(charts);
}

std::string moves_html(const decision& plan) {
  std::vector rows{plan.focus()};
  if (plan.requested_change() != rows.front()) rows.push_back(plan.requested_change());
  std::erase_if(
      rows, [](const plan_row* row) { return row == nullptr || !row->placed.moved_from_today; });
  double top = 1;
  for (const plan_row* row : rows)
    top = std::max(top, static_cast<double>(std::ranges::max(row->placed.records_per_partition)));
  std::string charts;
  for (const plan_row* row : rows) {
    const std::vector<std::uint64_t>& arrived = row->placed.arrived_per_partition;
    const std::uint64_t between_old =
        std::reduce(arrived.begin(), arrived.begin() + plan.request.counts.front().value());
    const std::uint64_t moved = row->placed.moved_from_today.value_or(relocation()).records;
    const std::uint64_t all = plan.stream.total.records;
    charts += "<div>" +
              svg_of(column_chart{.title = role_of(plan, *row) + row_words(*row),
                                  .values = row->placed.records_per_partition,
                                  .marked = arrived,
                                  .top = top,
                                  .mean_label = {}}) +
              element("p", fmt::format("{} of the records move. {} ({}) go to new partitions, and "
                                       "{} ({}) move between old partitions.",
                                       percent(moved, all), grouped(moved - between_old),
                                       percent(moved - between_old, all), grouped(between_old),
                                       percent(between_old, all))) +
              "</div>";
  }
  return charts.empty() ? "" : side_by_side(charts);
}

std::string balance_html(const decision& plan) {
  const plan_row* fit = fit_in_detail(plan);
  if (fit == nullptr || !fit->balance) return "";
  const std::vector<std::uint64_t>& today = plan.today().placed.loads();
  std::vector<std::uint64_t> given_up(today.size());
  std::ranges::transform(fit->balance->given_up, today, given_up.begin(), std::ranges::min);
  const auto top = static_cast<double>(
      std::max({std::uint64_t{1}, std::ranges::max(today), std::ranges::max(fit->placed.loads())}));
  const std::optional<table> fits = fits_table(plan);
  return element("p", balance_words(fit->placed, *fit->balance)) +
         side_by_side(svg_of(column_chart{.title = "What each old partition gives up",
                                          .values = today,
                                          .marked = given_up,
                                          .top = top,
                                          .mean_label = {},
                                          .marked_label = "moves to a new partition"}) +
                      svg_of(column_chart{.title = "The result: " + row_words(*fit),
                                          .values = fit->placed.loads(),
                                          .marked = {},
                                          .top = top,
                                          .mean_label = "mean load"})) +
         (fits ? html_table(*fits) : "");
}

curve_chart sweep_chart(const decision& plan, std::string title,
                        const std::function<double(const plan_row&)>& measure) {
  curve_chart chart{.title = std::move(title), .curves = {}, .ringed = {}};
  const auto point_of = [&](const plan_row& row) {
    return point{.x = 1.0 * row.placed.count().value(), .y = measure(row)};
  };
  for (const plan_row& row : plan.rows) {
    if (plan.request.from && &row == &plan.today()) continue;
    if (row.is_start) chart.curves.push_back({.name = shown_spec(row.source.spec()), .points = {}});
    // A lone fit that keyway added is no curve. If it is recommended, it has the ring.
    if (row.balance && row.is_alternative && !fits_table(plan)) continue;
    if (row.balance && chart.curves.back().name != balanced_name)
      chart.curves.push_back({.name = balanced_name, .points = {point_of(plan.today())}});
    if (!row.is_as_written) chart.curves.back().points.push_back(point_of(row));
  }
  if (!plan.recommended) return chart;
  chart.ringed = point_of(plan.advised());
  chart.ring_label = fmt::format("{}: {}", recommendation_label(plan), row_words(plan.advised()));
  return chart;
}

std::string sweep_html(const decision& plan) {
  std::string markup;
  if (plan.request.counts.size() > 2) {
    const bool by_group = !plan.request.groups.empty();
    curve_chart busiest = sweep_chart(
        plan,
        by_group ? "Busiest consumer's share in " + group_words(plan.request.groups.front())
                 : "Busiest partition's share",
        [&](const plan_row& row) {
          return by_group ? row.groups.front().most_busiest_share : row.placed.busiest_share();
        });
    curve_chart moved =
        sweep_chart(plan, "Share of records whose key moves", &plan_row::moved_share);
    curve even{.name = "perfectly even", .points = {}, .is_reference = true};
    curve least{.name = "least that must move", .points = {}, .is_reference = true};
    for (const partition_count count : plan.request.counts) {
      const std::uint32_t sharers =
          std::min(count.unsigned_value(),
                   by_group ? plan.request.groups.front().shape.members : UINT32_MAX);
      even.points.push_back({.x = 1.0 * count.value(), .y = 1.0 / sharers});
      least.points.push_back(
          {.x = 1.0 * count.value(), .y = least_moved_share(plan.request.counts.front(), count)});
    }
    busiest.curves.push_back(std::move(even));
    moved.curves.push_back(std::move(least));
    markup = side_by_side(svg_of(busiest) + svg_of(moved));
  }
  const std::string figures = html_table(options_table(plan)) +
                              element("p", options_legend(plan), R"(class="legend lines")");
  if (plan.rows.size() <= 24) return markup + figures;
  return markup + "<details>" + element("summary", "All " + counted(plan.rows.size(), "row")) +
         figures + "</details>";
}

std::string groups_html(const decision& plan) {
  std::string markup;
  for (std::size_t group = 0; group < plan.request.groups.size(); ++group) {
    std::string sides;
    for (const plan_row* row : rows_in_detail(plan)) {
      sides += "<div>" + element("h3", group_heading(plan, *row, group)) +
               html_table(consumers_table(plan, *row, group, 32)) +
               element("p", outcome_words(plan, *row, group)) + "</div>";
    }
    markup += side_by_side(sides) + element("p", needs_words(plan, group));
  }
  return markup;
}

std::string hot_keys_html(const decision& plan) {
  if (plan.stream.hottest.empty()) return "";
  std::string markup = html_table(hottest_table(plan.stream, changes_to_show(plan)));
  for (const remedy& each : plan.remedies) {
    markup += element("p", remedy_words(plan, each)) +
              element("pre", "--partitioner " + shell_word(each.spec));
  }
  return markup;
}

std::string config_html(const decision& plan) {
  std::string markup;
  for (const plan_row* row : rows_to_configure(plan)) {
    const config_lines config = config_for(*row, plan.request);
    std::string blocks;
    for (const client_lines& client : config.shown()) {
      blocks += "<div>" + element("h3", partitioner_words(row->source) + " in " + client.name) +
                element("pre", properties_text(client)) + "</div>";
    }
    markup += side_by_side(blocks);
    for (const std::string& caution : config.cautions) markup += element("p", caution);
  }
  return markup;
}

}  // namespace

std::string plan_html(const decision& plan, const std::vector<std::string>& notes) {
  const std::string title =
      plan.request.topic ? "Partition plan for " + *plan.request.topic : "Partition plan";
  std::string basis;
  for (const std::string& line : assumption_words(plan)) basis += element("li", line);
  for (const std::string& note : notes) basis += element("li", "Note: " + printable(note) + '.');
  return whole_page(
      title, element("p", stream_text(plan.stream), R"(id="stream" class="faint")") + '\n' +
                 findings_html(plan) +
                 section("risks", "Risks", plan.outlook ? risks_html(plan, *plan.outlook) : "") +
                 section("live", "The topic now", plan.live ? live_html(plan.live->topic) : "") +
                 section("load",
                         plan.stream.weighs_bytes ? "Bytes per partition" : "Records per partition",
                         load_html(plan)) +
                 section("moves", "Where records move", moves_html(plan)) +
                 section("balance", "Balanced growth", balance_html(plan)) +
                 section("options", "Counts and partitioners", sweep_html(plan)) +
                 section("consumers", "Consumers", groups_html(plan)) +
                 section("hot-keys", "Hot keys", hot_keys_html(plan)) +
                 section("config",
                         plan.recommended && plan.recommended->stay
                             ? "Producer config, only if you change anyway"
                             : "Producer config",
                         config_html(plan)) +
                 section("basis", "Assumptions and notes", "<ul>" + basis + "</ul>"));
}

}  // namespace keyway
