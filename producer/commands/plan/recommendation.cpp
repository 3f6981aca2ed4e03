#include "commands/plan/recommendation.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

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
  std::vector<const plan_row*> options;
  for (const plan_row& row : rows) {
    const bool changes = !row.is_todays_partitioner || row.placed.count() > today.placed.count();
    const bool is_needless = row.is_alternative && row.placed.count() == today.placed.count();
    if (changes && !is_needless && row.is_start == (request.counts.size() == 1))
      options.push_back(&row);
  }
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
  const double least_strain = strain_of(least(strain_of));
  keep(criterion::balance,
       [&](const plan_row& row) { return strain_of(row) <= 1.1 * least_strain; });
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
  advice.stay = strain_of(best) >= 0.95 * strain_of(today) && !adds_headroom &&
                (can_keep_up(today) || !can_keep_up(best)) &&
                (passes_skew(today, request) || !passes_skew(best, request));
  return advice;
}

}  // namespace keyway
