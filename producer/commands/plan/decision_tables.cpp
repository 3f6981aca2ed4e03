#include "commands/plan/decision_tables.hpp"

#include "base/text.hpp"
#include "commands/plan/group_words.hpp"

namespace keyway {

labelled_placement label_of(const plan_row& row) {
  return {row.is_as_written ? "(as written)" : row.source.spec(), &row.placed};
}

std::vector<placement_change> changes_to_show(const decision& made) {
  const plan_row* focus = made.focus();
  const partition_count count = (focus == nullptr ? made.today() : *focus).placed.count();
  std::vector<placement_change> changes;
  const plan_row* start = &made.today();
  for (const plan_row& row : made.rows) {
    if (row.is_start && !made.counts_from_today()) start = &row;
    const bool is_shown =
        row.is_alternative ? &row == focus : !made.asked.from_spec || &row != start;
    if (is_shown && row.placed.count() == count &&
        row.is_start == (made.asked.counts.size() == 1)) {
      changes.push_back({label_of(*start), label_of(row)});
    }
  }
  if (changes.empty()) changes.push_back({label_of(made.today()), label_of(made.today())});
  return changes;
}

table options_table(const decision& made) {
  std::vector<labelled_placement> rows;
  rows.reserve(made.rows.size());
  for (const plan_row& row : made.rows) rows.push_back(label_of(row));
  table options = summary_table(made.stream, rows);
  for (std::size_t group = 0; group < made.asked.groups.size(); ++group) {
    const consumer_group& asked = made.asked.groups[group];
    std::vector<std::string> cells{"busiest of " + (asked.name.empty()
                                                        ? grouped(asked.shape.members)
                                                        : shown_key(asked.name, 16))};
    for (const plan_row& row : made.rows) cells.push_back(busiest_words(row.groups[group]));
    options.add_column('r', std::move(cells));
  }
  if (made.recommended) {
    std::vector<std::string> marks(1 + made.rows.size());
    marks[1 + static_cast<std::size_t>(&made.advised() - made.rows.data())] = "◀";
    options.add_column('l', std::move(marks));
  }
  return options;
}

std::vector<const plan_row*> rows_to_configure(const decision& made) {
  if (!made.recommended) return {};
  std::vector rows{&made.rows[made.recommended->row]};
  // `grow` prints the config of a growth, so advice against one can do without it.
  if (made.recommended->stay && !rows.front()->is_start) return {};
  const plan_row* asked = made.asked_change();
  if (asked != rows.front() && !asked->is_todays_partitioner) rows.push_back(asked);
  return rows;
}

std::vector<const plan_row*> rows_in_detail(const decision& made) {
  std::vector rows{&made.today()};
  if (const plan_row* focus = made.focus()) rows.push_back(focus);
  return rows;
}

config_lines config_for(const plan_row& row, const std::optional<std::string>& given_topic) {
  config_lines lines = config_for(row.source, given_topic);
  if (row.is_todays_partitioner && !row.source.is_elastic()) {
    lines.cautions.emplace(
        lines.cautions.begin(),
        "Producers need no change if this is what they use. If it is not, plan again with what "
        "they do use: changing a live topic's partitioner moves most of its keys.");
  }
  return lines;
}

}  // namespace keyway
