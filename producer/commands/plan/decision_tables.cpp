#include "commands/plan/decision_tables.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/plan/group_words.hpp"

namespace keyway {

labelled_placement label_of(const plan_row& row) {
  return {row.is_as_written ? "(as written)" : row.name(), &row.placed};
}

std::vector<placement_change> changes_to_show(const decision& plan) {
  const plan_row* focus = plan.focus();
  const partition_count count = (focus == nullptr ? plan.today() : *focus).placed.count();
  std::vector<placement_change> changes;
  const plan_row* start = &plan.today();
  for (const plan_row& row : plan.rows) {
    if (row.is_start && !plan.counts_from_today()) start = &row;
    if (row.balance) start = &plan.today();
    const bool is_shown = row.is_alternative ? &row == focus : !plan.request.from || &row != start;
    if (is_shown && row.placed.count() == count &&
        row.is_start == (plan.request.counts.size() == 1)) {
      changes.push_back({label_of(*start), label_of(row)});
    }
  }
  if (changes.empty()) changes.push_back({label_of(plan.today()), label_of(plan.today())});
  return changes;
}

table options_table(const decision& plan) {
  std::vector<labelled_placement> rows;
  rows.reserve(plan.rows.size());
  for (const plan_row& row : plan.rows) rows.push_back(label_of(row));
  table options = summary_table(plan.stream, rows);
  for (std::size_t group = 0; group < plan.request.groups.size(); ++group) {
    const consumer_group& each = plan.request.groups[group];
    std::vector<std::string> cells{"busiest of " + (each.name.empty() ? grouped(each.shape.members)
                                                                      : shown_key(each.name, 16))};
    for (const plan_row& row : plan.rows) cells.push_back(busiest_words(row.groups[group]));
    options.add_column('r', std::move(cells));
  }
  if (plan.recommended) {
    std::vector<std::string> marks(1 + plan.rows.size());
    marks[1 + static_cast<std::size_t>(&plan.advised() - plan.rows.data())] = "◀";
    options.add_column('l', std::move(marks));
  }
  return options;
}

std::string options_legend(const decision& plan) {
  std::string legend = summary_legend(plan.rows.back().placed.moved.has_value());
  if (fit_in_detail(plan) != nullptr)
    legend += "\nbalanced: elastic, with the keys that move chosen to even out the load.";
  if (!plan.request.groups.empty())
    legend += "\nbusiest of …: the share of the load that the busiest consumer of that group gets.";
  return plan.recommended ? legend + "\n◀ marks the best option." : legend;
}

const plan_row* fit_in_detail(const decision& plan) {
  const plan_row* focus = plan.focus();
  const plan_row* fit = nullptr;
  for (const plan_row& row : plan.rows) {
    const bool is_in_focus = focus != nullptr && row.placed.count() == focus->placed.count();
    if (row.balance && (fit == nullptr || is_in_focus)) fit = &row;
  }
  return fit;
}

std::optional<table> fits_table(const decision& plan) {
  table fits("rrrrrrl");
  fits.add({"balanced at", "busiest/mean", "least possible", "newer half", "elastic, newer half",
            "unseen keys", "holds up"});
  std::size_t count = 0;
  for (const plan_row& row : plan.rows) {
    if (!row.balance) continue;
    const auto ratio = [](double skew) { return fmt::format("{:.3f}", skew); };
    const std::optional<holdout_figures>& newer = row.balance->holdout;
    fits.add({grouped(row.placed.count().unsigned_value()), ratio(row.placed.busiest_over_mean()),
              ratio(row.balance->least_skew), newer ? ratio(newer->skew) : "",
              newer ? ratio(newer->elastic_skew) : "", percent(row.balance->unseen_share),
              !newer            ? "unknown"
              : newer->holds_up ? "yes"
                                : "no"});
    ++count;
  }
  return count > 1 ? std::optional(fits) : std::nullopt;
}

std::vector<const plan_row*> rows_to_configure(const decision& plan) {
  if (!plan.recommended) return {};
  std::vector rows{&plan.rows[plan.recommended->row]};
  // `grow` prints the config of a growth, so advice against one can do without it.
  if (plan.recommended->stay && !rows.front()->is_start) return {};
  const plan_row* change = plan.requested_change();
  if (change != rows.front() && !change->is_todays_partitioner) rows.push_back(change);
  return rows;
}

std::vector<const plan_row*> rows_in_detail(const decision& plan) {
  std::vector rows{&plan.today()};
  if (const plan_row* focus = plan.focus()) rows.push_back(focus);
  return rows;
}

config_lines config_for(const plan_row& row, const question& request) {
  config_lines lines = config_for(row.source, request.topic, request.clients);
  if (row.is_todays_partitioner && !row.source.is_elastic()) {
    lines.cautions.emplace(lines.cautions.begin(),
                           "The producers need no change if they already use this partitioner. If "
                           "they do not, plan again with the partitioner that they use. Changing a "
                           "live topic's partitioner moves most of its keys.");
  }
  return lines;
}

}  // namespace keyway
