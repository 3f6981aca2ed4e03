#include "placement/holdout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace keyway {
namespace {

using sampled_rows = large_vector<order_sample::row>;

// An export of a topic has long runs from one partition, and its halves would be different
// partitions instead of different times.
bool comes_by_partition(const sampled_rows& rows, const key_slots& slots) {
  std::size_t changes_of_key = 0;
  std::size_t changes_of_partition = 0;
  std::int32_t home = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::int32_t earlier = std::exchange(home, slots.source_of(rows[at].key));
    if (at == 0 || rows[at].group() != rows[at - 1].group() || rows[at].key == rows[at - 1].key)
      continue;
    ++changes_of_key;
    changes_of_partition += home != earlier ? 1 : 0;
  }
  return 10 * changes_of_partition < changes_of_key;
}

double total_of(std::span<const std::uint64_t> cells) {
  return static_cast<double>(std::reduce(cells.begin(), cells.end()));
}

// The load that no step moves is taken to be the same share of each half.
fit_problem problem_of_half(fit_problem whole, std::span<const std::uint64_t> cells) {
  const double share = total_of(cells) / total_of(whole.cells);
  for (double& load : whole.fixed) load *= share;
  whole.cells = cells;
  return whole;
}

}  // namespace

sample_halves::sample_halves(sampled_rows rows, const key_slots& slots, bool is_by_time)
    : slots_(&slots), older_cells_(slots.cell_count()), newer_cells_(slots.cell_count()) {
  const std::size_t old_count = slots.cell_count() / slots.cells_each();
  is_by_partition_ = !is_by_time && old_count > 1 && comes_by_partition(rows, slots);
  std::vector<sampled_rows> parts(old_count);
  if (is_by_partition_) {
    for (const order_sample::row& row : rows)
      parts[static_cast<std::size_t>(slots.source_of(row.key))].push_back(row);
  } else {
    parts.front() = std::move(rows);
  }
  for (sampled_rows& part : parts) {
    if (part.empty()) continue;
    const auto middle = part.begin() + (std::ssize(part) / 2);
    std::ranges::nth_element(part, middle, {}, &order_sample::row::place);
    // Records with one timestamp have no order among themselves.
    if (is_by_time &&
        2 * std::ranges::count(part, middle->group(), &order_sample::row::group) > std::ssize(part))
      return;
    for (auto row = part.begin(); row != part.end(); ++row)
      (row < middle ? older_cells_ : newer_cells_)[slots.cell_of(row->key)] += row->load;
    part.erase(part.begin(), middle);
    newer_rows_.push_back(std::move(part));
  }
}

std::optional<holdout_figures> sample_halves::judge(const fit_problem& whole) const {
  if (total_of(older_cells_) == 0 || total_of(newer_cells_) == 0) return std::nullopt;
  const planned_step step = fit_step(problem_of_half(whole, older_cells_));
  const fit_problem newer = problem_of_half(whole, newer_cells_);
  std::vector<double> stepped = newer.fixed;
  const std::vector<std::int32_t> targets = slots_->targets_in(step);
  for (std::size_t cell = 0; cell < targets.size(); ++cell)
    stepped[static_cast<std::size_t>(targets[cell])] += static_cast<double>(newer_cells_[cell]);
  std::vector<double> plain = newer.fixed;
  for (const sampled_rows& part : newer_rows_) {
    for (const order_sample::row& row : part)
      plain[static_cast<std::size_t>(slots_->partition_of(row.key, step.to))] += row.load;
  }

  const double mean = std::reduce(plain.begin(), plain.end()) / step.to;
  holdout_figures figures{.skew = std::ranges::max(stepped) / mean,
                          .elastic_skew = std::ranges::max(plain) / mean,
                          .least_skew = least_busiest_load(newer) / mean,
                          .is_by_partition = is_by_partition_};
  // Plain elastic is no rival if it would put other keys on a tenant's partitions.
  const bool has_no_rival = std::ssize(whole.open) < step.to - step.from;
  figures.holds_up = (has_no_rival || figures.skew < 0.99 * figures.elastic_skew) &&
                     figures.skew <= std::max(1.2 * figures.least_skew,
                                              (figures.least_skew + figures.elastic_skew) / 2);
  return figures;
}

}  // namespace keyway
