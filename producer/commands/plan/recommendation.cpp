#include "commands/plan/recommendation.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "loader/equivalents.hpp"

namespace keyway {
namespace {

// Returns the highest ratio of a consumer's load to its fair share, over all groups. With no group,
// it returns the busiest partition's share.
double strain_of(const plan_row& row) noexcept {
  double strain = row.groups.empty() ? row.placed.busiest_share() : 0;
  for (const group_outcome& group : row.groups) {
    strain = std::max(
        strain, group.most_busiest_share * static_cast<double>(group.records_per_consumer.size()));
  }
  return strain;
}

bool can_keep_up(const plan_row& row) {
  return std::ranges::all_of(row.groups, [](const group_outcome& group) {
    return !group.capacity || group.capacity->consumers_needed;
  });
}

bool divides_evenly(const plan_row& row) {
  return std::ranges::all_of(row.groups, [&](const group_outcome& group) {
    return row.placed.count().unsigned_value() % group.records_per_consumer.size() == 0;
  });
}

std::vector<const plan_row*> options_among(std::span<const plan_row> rows,
                                           const question& request) {
  const partition_count start = rows.front().placed.count();
  std::vector<const plan_row*> options;
  for (const plan_row& row : rows) {
    const partition_count count = row.placed.count();
    const bool changes = !row.is_todays_partitioner || count > start;
    const bool is_needless = row.is_alternative && count == start;
    const bool is_unsound = (row.balance && row.balance->fails_holdout()) ||
                            (row.source.is_held() && row.source.count_for_rules() > count);
    if (changes && !is_needless && !is_unsound && row.is_start == (request.counts.size() == 1))
      options.push_back(&row);
  }
  return options;
}

bool is_fitted(const plan_row* row) { return row->balance.has_value(); }

// The options are about equally even by now. A fit must then be asked for, and even so it gives way
// to a hash that the producers have built in.
void weigh_fits(std::vector<const plan_row*>& options, bool is_asked_for, recommendation& advice) {
  if (std::ranges::none_of(options, is_fitted) || std::ranges::all_of(options, is_fitted)) return;
  const bool needs_no_plugin = std::ranges::any_of(options, [](const plan_row* row) {
    return row->is_todays_partitioner && librdkafka_setting_for(row->source.spec());
  });
  if (needs_no_plugin) advice.narrowed_by.push_back(criterion::no_plugin);
  const bool keeps_fits = is_asked_for && !needs_no_plugin;
  advice.passes_over_fit = !keeps_fits;
  std::erase_if(options, [&](const plan_row* row) { return is_fitted(row) != keeps_fits; });
}

}  // namespace

bool passes_skew(const plan_row& row, const question& request) noexcept {
  return !request.max_skew || row.placed.busiest_over_mean() <= *request.max_skew + 1e-12;
}

bool passes_moved(const plan_row& row, const question& request) noexcept {
  return !request.max_moved || row.moved_share() <= *request.max_moved + 1e-12;
}

std::optional<recommendation> recommend(std::span<const plan_row> rows, const question& request,
                                        bool is_live) {
  const plan_row& today = rows.front();
  std::vector<const plan_row*> options = options_among(rows, request);
  if (options.empty()) return std::nullopt;
  recommendation advice;
  advice.options = options.size();
  const auto keep = [&](criterion reason, const auto& meets) {
    const auto fails = [&](const plan_row* row) { return !meets(*row); };
    if (std::ranges::all_of(options, fails)) {
      advice.unmet.push_back(reason);
    } else if (std::erase_if(options, fails) > 0) {
      advice.narrowed_by.push_back(reason);
    }
  };
  const auto least = [&](const auto& measure) -> const plan_row& {
    return *std::ranges::min(options, {}, [&](const plan_row* row) { return measure(*row); });
  };

  const bool needs_order = is_live || today.placed.busiest_keyed_load > 0;
  keep(criterion::keeps_keys_together,
       [&](const plan_row& row) { return row.placed.unordered_records == 0; });
  keep(criterion::headroom,
       [&](const plan_row& row) { return row.placed.count() >= request.count_for_headroom(); });
  keep(criterion::thresholds, [&](const plan_row& row) {
    return passes_skew(row, request) && passes_moved(row, request);
  });
  keep(criterion::capacity, can_keep_up);
  keep(criterion::order, [&](const plan_row& row) { return !needs_order || row.can_keep_order; });
  const auto reserves = [](const plan_row& row) {
    return row.balance && !row.balance->reserved.empty();
  };
  if (request.balances && std::ranges::any_of(rows, reserves)) keep(criterion::tenants, reserves);
  const double least_strain = strain_of(least(strain_of));
  keep(criterion::balance,
       [&](const plan_row& row) { return strain_of(row) <= 1.1 * least_strain; });
  weigh_fits(options, request.balances, advice);
  keep(criterion::even_division, divides_evenly);
  const double fewest_moves = least(std::mem_fn(&plan_row::moved_share)).moved_share();
  keep(criterion::few_moves,
       [&](const plan_row& row) { return row.moved_share() <= fewest_moves + 0.05; });
  // The remaining options are about equal, so prefer today's partitioner and then the smallest
  // count.
  const plan_row& best = least([](const plan_row& row) {
    return std::tuple(!row.is_todays_partitioner, row.placed.count(), row.moved_share());
  });
  advice.row = static_cast<std::size_t>(&best - rows.data());
  const bool adds_headroom = today.placed.count() < request.count_for_headroom() &&
                             best.placed.count() > today.placed.count();
  // A tenant's own partitions are a reason to grow, whatever they do for the load.
  advice.stay = strain_of(best) >= 0.95 * strain_of(today) && !adds_headroom &&
                !best.source.is_held() && (can_keep_up(today) || !can_keep_up(best)) &&
                (passes_skew(today, request) || !passes_skew(best, request));
  return advice;
}

}  // namespace keyway
