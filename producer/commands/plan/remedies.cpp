#include "commands/plan/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <span>

#include "findings/verdict.hpp"
#include "loader/spec.hpp"

namespace keyway {
namespace {

struct movable_key {
  const hot_key* hot;
  std::size_t home;
  std::vector<std::size_t> targets;
};

struct arrangement {
  std::vector<movable_key> keys;
  double skew;
};

// Returns how many of the lightest partitions it takes to hold the load without exceeding `goal`.
// If no number does, it returns the number that leaves the lowest peak.
std::size_t ways_to_split(double load, std::span<const std::size_t> lightest_first,
                          const std::vector<double>& loads, double goal) {
  std::size_t best = 1;
  const auto peak = [&](std::size_t ways) {
    return loads[lightest_first[ways - 1]] + (load / static_cast<double>(ways));
  };
  for (std::size_t ways = 1; ways <= lightest_first.size() && peak(best) > goal; ++ways) {
    if (peak(ways) < peak(best)) best = ways;
  }
  return best;
}

// Takes the keys off their partitions, and places them again on the lightest partitions.
arrangement rearrange(std::vector<movable_key> keys, const placement& today, bool may_spread) {
  constexpr std::size_t most_targets = 1024;
  std::vector<double> loads(today.loads().begin(), today.loads().end());
  const double mean = std::reduce(loads.begin(), loads.end()) / static_cast<double>(loads.size());
  for (const movable_key& key : keys) loads[key.home] -= static_cast<double>(key.hot->size.load);
  const double goal = std::max(1.05 * mean, std::ranges::max(loads));
  const auto by_load = [&](std::size_t at) { return std::pair(loads[at], at); };
  std::vector<std::size_t> lightest(loads.size());
  std::iota(lightest.begin(), lightest.end(), std::size_t{0});
  if (lightest.size() > most_targets) {
    std::ranges::nth_element(lightest, lightest.begin() + most_targets, {}, by_load);
    lightest.resize(most_targets);
  }
  // Only large keys are spread. They come last, so that they fill the gaps that the others leave.
  const auto stays_whole = [&](const movable_key& key) {
    return !may_spread || static_cast<double>(key.hot->size.load) <= mean / 2;
  };
  std::ranges::stable_partition(keys, stays_whole);
  double peak = goal;
  for (movable_key& key : keys) {
    const auto load = static_cast<double>(key.hot->size.load);
    std::ranges::sort(lightest, {}, by_load);
    const std::size_t ways = stays_whole(key) ? 1 : ways_to_split(load, lightest, loads, goal);
    const double elsewhere = loads[lightest[ways - 1]] + (load / static_cast<double>(ways));
    key.targets.assign(lightest.begin(), lightest.begin() + static_cast<std::ptrdiff_t>(ways));
    // A key needs no rule if its own partition does about as well.
    if (loads[key.home] + load <= std::max(peak, 1.02 * elsewhere)) key.targets = {key.home};
    for (const std::size_t target : key.targets) {
      loads[target] += load / static_cast<double>(key.targets.size());
      peak = std::max(peak, loads[target]);
    }
  }
  return {.keys = std::move(keys), .skew = std::ranges::max(loads) / mean};
}

// Returns the arrangement with the fewest keys whose skew is within 8% of the best.
arrangement best_arrangement(std::span<const movable_key> keys, const placement& today,
                             bool may_spread) {
  std::vector<arrangement> tried;
  for (std::size_t size = 1; size <= keys.size(); size += 1 + (size / 8)) {
    tried.push_back(rearrange({keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(size)},
                              today, may_spread));
  }
  const double best = std::ranges::min(tried, {}, &arrangement::skew).skew;
  return *std::ranges::find_if(tried,
                               [&](const arrangement& each) { return each.skew <= 1.08 * best; });
}

// Writes a key as `pin` and `spread` take it. The result is safe in a shell and a properties file.
std::string rule_key(std::string_view key) {
  std::string text;
  for (const char letter : key) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("-_./").find(letter) != std::string_view::npos;
    text += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::string rule_for(const movable_key& key) {
  std::vector<std::size_t> targets = key.targets;
  std::ranges::sort(targets);
  std::string rule = rule_key(key.hot->key);
  for (std::size_t first = 0, last = 0; first < targets.size(); first = ++last) {
    while (last + 1 < targets.size() && targets[last + 1] == targets[last] + 1) ++last;
    rule += fmt::format("{}{}", first == 0 ? '@' : '+', targets[first]);
    if (last > first) rule += fmt::format("-{}", targets[last]);
  }
  return rule;
}

remedy remedy_from(const arrangement& arranged, const std::string& spec) {
  remedy result;
  result.spec = spec;
  result.skew = arranged.skew;
  std::string pins;
  std::string spreads;
  for (const movable_key& key : arranged.keys) {
    if (key.targets == std::vector{key.home}) continue;
    const bool is_spread = key.targets.size() > 1;
    std::string& rules = is_spread ? spreads : pins;
    rules.append(rules.empty() ? "" : ";").append(rule_for(key));
    (is_spread ? result.spread_records : result.pinned_records) += key.hot->size.records;
    if (is_spread) result.spread_keys.push_back(key.hot->key);
  }
  for (const auto& [name, rules] : {std::pair("pin", pins), std::pair("spread", spreads)}) {
    if (!rules.empty()) append_option(result.spec, name, rules);
  }
  return result;
}

bool takes_new_rules(const partitioner& source) {
  const option_table table(source.library().plugin());
  return std::ranges::count_if(table.rows(), [&](const keyway_option& row) {
           const std::string_view name = row.name;
           return (name == "pin" || name == "spread") && !source.options().contains(name);
         }) == 2;
}

}  // namespace

std::vector<remedy> find_remedies(const partitioner& source, const stream_summary& stream,
                                  const placement& today) {
  constexpr std::size_t longest_key = 500;
  std::vector<movable_key> keys;
  for (std::size_t at = 0; at < stream.hottest.size(); ++at) {
    const std::optional<partition_id> home = today.hottest_keys[at];
    const hot_key& hot = stream.hottest[at];
    if (home && hot.key.size() <= longest_key && hot.size.records > 1) {
      keys.push_back({.hot = &hot, .home = static_cast<std::size_t>(home->value()), .targets = {}});
    }
  }
  std::vector<remedy> remedies;
  double skew = today.busiest_over_mean();
  if (keys.empty() || !takes_new_rules(source)) return remedies;
  for (const bool may_spread : {false, true}) {
    if (skew < notable_skew) break;
    const arrangement best = best_arrangement(keys, today, may_spread);
    if (best.skew > 0.9 * skew) continue;
    remedies.push_back(remedy_from(best, source.spec()));
    skew = best.skew;
  }
  return remedies;
}

}  // namespace keyway
