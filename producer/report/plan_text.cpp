#include "report/plan_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "loader/spec.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

constexpr std::size_t max_bars = 48;
constexpr std::size_t bars_at_each_end = 6;

std::string label(const scenario& shown) { return shown_key(shown.partitioner, 60); }

std::vector<std::string> bar_cells(const placement& row, std::size_t partition,
                                   std::uint64_t scale) {
  if (partition >= row.records_per_partition.size()) return {"", ""};
  const std::uint64_t records = row.records_per_partition[partition];
  return {grouped(records), bar(static_cast<double>(records) / static_cast<double>(scale), 28)};
}

// With too many to list, the busiest and the quietest.
std::vector<std::size_t> partitions_to_show(const placement& row, bool all) {
  std::vector<std::size_t> order(row.records_per_partition.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  if (all) return order;
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t at) { return row.records_per_partition[at]; });
  if (order.size() > 2 * bars_at_each_end) {
    order.erase(order.begin() + bars_at_each_end, order.end() - bars_at_each_end);
  }
  return order;
}

void add_summary_rows(table& summary, const scenario& shown, const stream_summary& stream) {
  const auto part = [](std::uint64_t some, std::uint64_t all) {
    return fmt::format("{} ({})", grouped(some), percent(some, all));
  };
  for (const placement& row : shown.placements) {
    std::vector<std::string> cells{label(shown), grouped(row.count().unsigned_value()),
                                   fmt::format("{:.3f}", row.busiest_over_mean()),
                                   grouped(static_cast<std::uint64_t>(row.empty_partitions()))};
    if (row.moved) {
      cells.insert(
          cells.end(),
          {part(row.moved->keys, stream.distinct_keys), part(row.moved->records, stream.records),
           percent(least_moved_share(shown.placements.front().count(), row.count())),
           grouped(row.moved->keys_between_old)});
    } else if (&row != shown.placements.data()) {
      cells.emplace_back("ignores keys");
    }
    summary.add(std::move(cells));
  }
}

std::string summary_text(std::span<const scenario* const> scenarios, const stream_summary& stream) {
  table summary("lrrrrrrr");
  std::vector<std::string> heading{"partitioner", "partitions", "busiest/mean", "empty"};
  const bool grows = scenarios.front()->placements.size() > 1;
  if (grows) heading.insert(heading.end(), {"moved keys", "moved records", "least", "old→old"});
  summary.add(std::move(heading));
  for (const scenario* shown : scenarios) add_summary_rows(summary, *shown, stream);
  return summary.text() + (grows ? "least: what must move to fill the new partitions evenly. "
                                   "old→old: keys that move between old ones.\n"
                                 : "");
}

std::string hottest_text(const plan_result& result) {
  const std::span scenarios =
      std::span(result.scenarios).first(std::min<std::size_t>(3, result.scenarios.size()));
  table keys("lrr" + std::string(scenarios.size(), 'r'));
  std::vector<std::string> heading{"hottest keys", "records", "share"};
  for (const scenario& shown : scenarios)
    heading.push_back("under " + shown_key(shown.partitioner, 16));
  keys.add(std::move(heading));
  for (std::size_t at = 0; at < result.stream.hottest.size(); ++at) {
    const hot_key& hot = result.stream.hottest[at];
    std::vector<std::string> cells{shown_key(hot.key), grouped(hot.records),
                                   percent(hot.records, result.stream.records)};
    for (const scenario& shown : scenarios) {
      const auto start = shown.placements.front().hottest_keys[at];
      const auto next = shown.placements[shown.placements.size() > 1 ? 1 : 0].hottest_keys[at];
      std::string home = start ? std::to_string(start->value()) : "several";
      if (start && next && *next != *start) home += fmt::format(" → {}", next->value());
      cells.push_back(std::move(home));
    }
    keys.add(std::move(cells));
  }
  return keys.text();
}

std::string elastic_advice(const scenario& elastic, const plan_result& result) {
  if (elastic.placements.size() < 2 || !elastic.placements[1].moved) return {};
  const relocation moved = elastic.placements[1].moved.value_or(relocation());
  const std::int32_t from = elastic.placements[0].count().value();
  return '\n' + paragraph(fmt::format(
                    "With {}, growing from {} to {} moves {} of keys, {} of them between old "
                    "partitions. Its base must be the count at which it takes over, and its "
                    "function the hash in use then. Every producer of the topic, and of topics "
                    "joined with it, must use it before the topic grows.",
                    label(elastic), from, elastic.placements[1].count().value(),
                    percent(moved.keys, result.stream.distinct_keys),
                    moved.keys_between_old == 0 ? "none" : grouped(moved.keys_between_old)));
}

}  // namespace

std::string stream_text(const stream_summary& stream) {
  std::string text =
      counted(stream.records, "record") + ", " + counted(stream.distinct_keys, "distinct key");
  if (stream.null_keys > 0) text += ", " + counted(stream.null_keys, "record") + " with a null key";
  return text;
}

std::string bars_text(const scenario& shown) {
  const std::span rows =
      std::span(shown.placements).first(std::min<std::size_t>(2, shown.placements.size()));
  const bool all = rows.back().records_per_partition.size() <= max_bars;
  std::uint64_t scale = 1;
  std::vector<std::string> heading;
  std::vector<std::vector<std::size_t>> orders;
  for (const placement& row : rows) {
    scale = std::max(scale, std::ranges::max(row.records_per_partition));
    orders.push_back(partitions_to_show(row, all));
    heading.insert(heading.end(),
                   {"partition", "records",
                    fmt::format("of {}", counted(row.count().unsigned_value(), "partition"))});
  }
  table bars("rrlrrl");
  bars.add(std::move(heading));
  for (std::size_t line = 0; line < orders.back().size(); ++line) {
    std::vector<std::string> cells;
    for (std::size_t side = 0; side < rows.size(); ++side) {
      const bool has_line = line < orders[side].size();
      cells.push_back(has_line ? std::to_string(orders[side][line]) : "");
      std::ranges::move(bar_cells(rows[side], has_line ? orders[side][line] : SIZE_MAX, scale),
                        std::back_inserter(cells));
    }
    bars.add(std::move(cells));
  }
  return label(shown) + (all ? "\n" : ": the busiest and the quietest partitions\n") + bars.text();
}

std::string plan_text(const plan_result& result, const std::optional<scenario>& alternative) {
  std::string text = stream_text(result.stream) + "\n\n";
  std::vector<const scenario*> scenarios;
  for (const scenario& shown : result.scenarios) {
    text += bars_text(shown) + '\n';
    scenarios.push_back(&shown);
  }
  if (alternative) scenarios.push_back(&*alternative);
  if (!result.stream.hottest.empty()) text += hottest_text(result) + '\n';
  text += summary_text(scenarios, result.stream);
  const auto elastic = std::ranges::find_if(scenarios, [](const scenario* shown) {
    return partitioner_spec::parse(shown->partitioner).name == "elastic";
  });
  return elastic == scenarios.end() ? text : text + elastic_advice(**elastic, result);
}

}  // namespace keyway
