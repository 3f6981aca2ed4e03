#include "commands/plan/recommendation.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace keyway {
namespace {

// The worst group's busiest consumer against its fair share, or else the busiest partition's share.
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

class shortlist {
 public:
  shortlist(std::vector<const plan_row*> rows, recommendation& record)
      : rows_(std::move(rows)), record_(&record) {}

  void keep(criterion reason, const std::function<bool(const plan_row&)>& meets) {
    std::vector<const plan_row*> kept;
    for (const plan_row* row : rows_) {
      if (meets(*row)) kept.push_back(row);
    }
    if (kept.empty()) {
      record_->unmet.push_back(reason);
    } else if (kept.size() < rows_.size()) {
      record_->narrowed_by.push_back(reason);
      rows_ = std::move(kept);
    }
  }

  template <class Measure>
  [[nodiscard]] const plan_row& least(Measure measure) const {
    return *std::ranges::min(rows_, {}, [&](const plan_row* row) { return measure(*row); });
  }

 private:
  std::vector<const plan_row*> rows_;
  recommendation* record_;
};

}  // namespace

bool passes_skew(const plan_row& row, const question& asked) noexcept {
  return !asked.max_skew || row.placed.busiest_over_mean() <= *asked.max_skew + 1e-12;
}

bool passes_moved(const plan_row& row, const question& asked) noexcept {
  return !asked.max_moved || row.moved_share() <= *asked.max_moved + 1e-12;
}

std::optional<recommendation> recommend(std::span<const plan_row> rows, const question& asked,
                                        bool is_live) {
  const plan_row& today = rows.front();
  std::vector<const plan_row*> options;
  for (const plan_row& row : rows) {
    const bool changes = !row.is_todays_partitioner || row.placed.count() > today.placed.count();
    const bool is_needless = row.is_alternative && row.placed.count() == today.placed.count();
    if (changes && !is_needless && row.is_start == (asked.counts.size() == 1))
      options.push_back(&row);
  }
  if (options.empty()) return std::nullopt;
  recommendation made;
  made.options = options.size();
  shortlist list(std::move(options), made);

  const bool needs_order = is_live || today.placed.busiest_keyed_load > 0;
  list.keep(criterion::keeps_keys_together,
            [&](const plan_row& row) { return row.placed.unordered_records == 0; });
  list.keep(criterion::headroom,
            [&](const plan_row& row) { return row.placed.count() >= asked.count_for_headroom(); });
  list.keep(criterion::thresholds, [&](const plan_row& row) {
    return passes_skew(row, asked) && passes_moved(row, asked);
  });
  list.keep(criterion::capacity, can_keep_up);
  list.keep(criterion::order,
            [&](const plan_row& row) { return !needs_order || row.can_keep_order; });
  const double least_strain = strain_of(list.least(strain_of));
  list.keep(criterion::balance,
            [&](const plan_row& row) { return strain_of(row) <= 1.1 * least_strain; });
  list.keep(criterion::even_division, divides_evenly);
  const double fewest_moves = list.least(std::mem_fn(&plan_row::moved_share)).moved_share();
  list.keep(criterion::few_moves,
            [&](const plan_row& row) { return row.moved_share() <= fewest_moves + 0.05; });
  // Among near equals, one that needs no change to the producers, and then the smallest.
  const plan_row& best = list.least([](const plan_row& row) {
    return std::tuple(!row.is_todays_partitioner, row.placed.count(), row.moved_share());
  });
  made.row = static_cast<std::size_t>(&best - rows.data());
  const bool adds_headroom = today.placed.count() < asked.count_for_headroom() &&
                             best.placed.count() > today.placed.count();
  made.stay = strain_of(best) >= 0.95 * strain_of(today) && !adds_headroom &&
              (can_keep_up(today) || !can_keep_up(best)) &&
              (passes_skew(today, asked) || !passes_skew(best, asked));
  return made;
}

}  // namespace keyway
