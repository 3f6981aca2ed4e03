#include "placement/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace keyway {
namespace {

constexpr std::size_t max_bars = 48;
constexpr std::size_t bars_at_each_end = 6;
constexpr std::size_t shown_hot_keys = 10;

// Unless `all` is set, this returns only the busiest and the quietest partitions.
std::vector<std::size_t> partitions_to_show(const placement& row, bool all) {
  std::vector<std::size_t> order(row.loads().size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  if (all) return order;
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return row.loads()[at]; });
  if (order.size() > 2 * bars_at_each_end) {
    order.erase(order.begin() + bars_at_each_end, order.end() - bars_at_each_end);
  }
  return order;
}

std::string home_text(const placement_change& change, std::size_t hot) {
  const auto text = [](std::optional<partition_id> home) {
    return home ? std::to_string(home->value()) : "several";
  };
  const auto before = change.before.placed->hottest_keys[hot];
  const auto after = change.after.placed->hottest_keys[hot];
  return before == after ? text(before) : text(before) + " → " + text(after);
}

std::string key_count_text(std::uint64_t keys, const stream_summary& stream) {
  if (!stream.estimated) return grouped(keys);
  return fmt::format("≈{} ±{}", grouped(keys), grouped(stream.estimated->error_of(keys)));
}

}  // namespace

std::string stream_text(const stream_summary& stream) {
  std::string text = counted(stream.total.records, "record");
  if (stream.weighs_bytes) text += " of " + counted(stream.total.load, "byte");
  text += fmt::format(", {} distinct key{}", key_count_text(stream.distinct_keys, stream),
                      stream.distinct_keys == 1 ? "" : "s");
  if (stream.keyless.records > 0)
    text += ", " + counted(stream.keyless.records, "record") + " with a null key";
  return text;
}

std::string bars_text(const placement_change& change) {
  std::vector sides{change.before.placed};
  if (change.after.placed != change.before.placed) sides.push_back(change.after.placed);
  const bool all = sides.back()->loads().size() <= max_bars;
  std::uint64_t scale = 1;
  std::vector<std::string> heading;
  std::vector<std::vector<std::size_t>> orders;
  for (const placement* side : sides) {
    scale = std::max(scale, std::ranges::max(side->loads()));
    orders.push_back(partitions_to_show(*side, all));
    heading.insert(heading.end(),
                   {"partition", side->bytes_per_partition.empty() ? "records" : "bytes",
                    "with " + counted(side->loads().size(), "partition")});
  }
  table bars("rrlrrl");
  bars.add(std::move(heading));
  for (std::size_t line = 0; line < orders.back().size(); ++line) {
    std::vector<std::string> cells;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (line < orders[side].size()) {
        const std::uint64_t load = sides[side]->loads()[orders[side][line]];
        cells.insert(cells.end(), {std::to_string(orders[side][line]), grouped(load),
                                   bar(share_of(load, scale), 24)});
      }
      cells.resize(3 * (side + 1));
    }
    bars.add(std::move(cells));
  }
  std::string title = "Load per partition, placed by " + shown_spec(change.before.partitioner);
  if (change.after.partitioner != change.before.partitioner)
    title += " → " + shown_spec(change.after.partitioner);
  return title + (all ? "\n" : " (only the busiest and the quietest)\n") + bars.text();
}

table hottest_table(const stream_summary& stream, std::span<const placement_change> changes) {
  changes = changes.first(std::min<std::size_t>(3, changes.size()));
  table keys("lrr" + std::string(changes.size(), 'r'));
  std::vector<std::string> heading{"hottest keys", stream.weighs_bytes ? "bytes" : "records",
                                   "share"};
  for (const placement_change& change : changes)
    heading.push_back("partition (" + shown_spec(change.after.partitioner, 20) + ')');
  keys.add(std::move(heading));
  for (std::size_t at = 0; at < std::min(shown_hot_keys, stream.hottest.size()); ++at) {
    const hot_key& hot = stream.hottest[at];
    std::vector<std::string> cells{shown_key(hot.label()),
                                   (stream.estimated ? "≥" : "") + grouped(hot.size.load),
                                   percent(hot.size.load, stream.total.load)};
    for (const placement_change& change : changes) cells.push_back(home_text(change, at));
    keys.add(std::move(cells));
  }
  return keys;
}

table summary_table(const stream_summary& stream, std::span<const labelled_placement> rows) {
  const partition_count start = rows.front().placed->count();
  const bool moves = std::ranges::any_of(
      rows, [](const labelled_placement& row) { return row.placed->moved.has_value(); });
  table summary(moves ? "lrrrrrrr" : "lrrr");
  std::vector<std::string> heading{"partitioner", "partitions", "busiest/mean", "empty"};
  if (moves) heading.insert(heading.end(), {"moved keys", "moved records", "least", "old→old"});
  summary.add(std::move(heading));
  for (const labelled_placement& row : rows) {
    const placement& placed = *row.placed;
    std::vector<std::string> cells{shown_spec(row.partitioner),
                                   grouped(placed.count().unsigned_value()),
                                   fmt::format("{:.3f}", placed.busiest_over_mean()),
                                   grouped(static_cast<std::uint64_t>(placed.empty_partitions()))};
    if (const auto& moved = placed.moved) {
      cells.insert(cells.end(), {fmt::format("{} ({})", key_count_text(moved->keys, stream),
                                             percent(moved->keys, stream.distinct_keys)),
                                 fmt::format("{} ({})", grouped(moved->records),
                                             percent(moved->records, stream.total.records)),
                                 percent(least_moved_share(start, placed.count())),
                                 key_count_text(moved->keys_between_old, stream)});
    }
    summary.add(std::move(cells));
  }
  return summary;
}

std::string summary_legend(bool has_moves) {
  std::string loads =
      "busiest/mean: the skew, which is the busiest partition's load divided by the mean load.\n"
      "empty: the number of partitions that get no records.";
  if (!has_moves) return loads;
  return loads +
         "\nleast: the share of records that the new partitions need for an even load.\n"
         "old→old: the number of keys that move from one old partition to another.";
}

}  // namespace keyway
