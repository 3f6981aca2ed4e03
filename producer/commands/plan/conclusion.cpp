#include "commands/plan/conclusion.hpp"
#include "commands/plan/decision.hpp"

namespace keyway {

std::vector<breach> breaches_of(const decision& plan) {
  std::vector<breach> breaches;
  const bool grows = plan.request.counts.size() > 1;
  for (const plan_row& row : plan.rows) {
    const bool is_today = &row == &plan.today();
    const bool is_judged_as_it_is = is_today && plan.live && (!grows || plan.is_misplaced());
    const bool is_proposed =
        plan.is_asked_for(row) && !(is_today && plan.request.from) && !(row.is_start && grows);
    if (!is_judged_as_it_is && !is_proposed) continue;
    if (!passes_skew(row, plan.request)) breaches.push_back({.row = &row, .is_of_skew = true});
    if (!passes_moved(row, plan.request)) breaches.push_back({.row = &row, .is_of_skew = false});
  }
  return breaches;
}

conclusion_kind conclude(const decision& plan) {
  // A key that is hot only because it shares its partition needs no cure besides the fit.
  const bool is_cured_by_fit = plan.recommended && !plan.recommended->stay &&
                               plan.advised().balance && plan.skew.floor <= 1 &&
                               plan.findings.size() == 1 &&
                               plan.findings.front().cause == trouble::hot_key;
  if (plan.is_withheld && !plan.is_misplaced()) return conclusion_kind::blocked;
  if (!plan.findings.empty() && !is_cured_by_fit) return conclusion_kind::finding;
  const plan_row& advised = plan.advised();
  if (!plan.breaches.empty() &&
      !(passes_skew(advised, plan.request) && passes_moved(advised, plan.request)))
    return conclusion_kind::over_limit;
  if (plan.recommended)
    return plan.recommended->stay ? conclusion_kind::stay : conclusion_kind::change;
  if (!plan.breaches.empty()) return conclusion_kind::over_limit;
  if (plan.live && plan.outlook && plan.outlook->facts.topic.is_compacted &&
      !plan.live->whole.written.split.empty())
    return conclusion_kind::stale_values;
  if (plan.is_idle_since_growth || plan.is_keyless_uneven) return conclusion_kind::inconclusive;
  switch (plan.skew.cause) {
    case skew_cause::keyless_runs:
      return plan.live && plan.is_writer_known() ? conclusion_kind::well
                                                 : conclusion_kind::inconclusive;
    case skew_cause::chance:
    case skew_cause::no_keys:
    case skew_cause::few_keys:
      return plan.is_writer_known() ? conclusion_kind::well : conclusion_kind::inconclusive;
    default:
      return conclusion_kind::skewed;
  }
}

}  // namespace keyway
