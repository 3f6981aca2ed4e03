#include "commands/plan/balanced_rows.hpp"

#include "base/parallel.hpp"
#include "loader/stepped.hpp"

namespace keyway {
namespace {

// A partitioner that pins a tenant to new partitions comes first, if adopting it moves no key.
std::optional<partitioner> start_for(const question& request) {
  const partition_count count = request.counts.front();
  for (const partitioner& source : request.sources) {
    if (!source.is_held()) continue;
    std::optional<partitioner> start = start_of_step(source, count);
    if (start && order_probe(request.today(), count, order_probe::quick).passes(*start, count))
      return start;
  }
  return start_of_step(request.today(), count);
}

}  // namespace

balanced_rows::balanced_rows(const question& request) : start_(start_for(request)) {
  if (!start_ && request.balances) throw std::invalid_argument(no_start_text(request.today()));
  for (const partition_count count : request.counts) {
    if (!start_ || count <= request.counts.front()) continue;
    const std::optional<std::string> obstacle = obstacle_to_balance(*start_, count);
    if (obstacle && request.balances) throw std::invalid_argument("--balance: " + *obstacle);
    if (!obstacle) counts_.push_back(count);
  }
  if (start_ && !counts_.empty())
    fitter_ = std::make_unique<balancer>(*start_, request.run, counts_);
}

bool balanced_rows::would_help(const decision& plan) const {
  constexpr double tolerable_skew = 1.2;
  const placement& today = plan.today().placed;
  return start_ && today.busiest_over_mean() > tolerable_skew && today.busiest_keyed_load > 0 &&
         plan.skew.cause != skew_cause::keyless_runs && plan.is_writer_known() &&
         today.count().value() < max_balanced_partitions;
}

std::vector<partition_count> balanced_rows::counts_for(const decision& plan) const {
  constexpr std::size_t most_unasked = 4;
  if (plan.request.balances) return counts_;
  if (!would_help(plan) || !plan.recommended) return {};
  std::vector<partition_count> counts = counts_;
  const partition_count best = plan.rows[plan.recommended->row].placed.count();
  if (counts.size() > most_unasked)
    std::erase_if(counts, [&](partition_count count) { return count != best; });
  return counts;
}

std::vector<plan_row> balanced_rows::fit(const decision& plan) {
  const std::vector<partition_count> counts = counts_for(plan);
  if (counts.empty()) return {};
  const unsigned threads = plan.request.run.threads;
  plan.keys->for_each_in_parallel(threads, std::bind_front(&balancer::add, fitter_.get()));
  if (const key_places* places = plan.live ? plan.live->current.places.get() : nullptr;
      places != nullptr && places->order() != nullptr)
    fitter_->set_order(*places->order(), places->keys());
  fitter_->finish(plan.stream);

  std::vector<plan_row> rows(counts.size(), plan.today());
  share_out(threads, counts.size(), [&](unsigned /*thread*/, std::size_t at) {
    balanced_growth growth = fitter_->fit(counts[at]);
    rows[at] = {.source = std::move(growth.source),
                .placed = std::move(growth.placed),
                .is_alternative = !plan.request.balances,
                .balance = std::move(growth.figures)};
  });
  return rows;
}

}  // namespace keyway
