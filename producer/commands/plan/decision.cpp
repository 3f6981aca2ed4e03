#include "commands/plan/decision.hpp"

#include <algorithm>
#include <set>

#include "commands/plan/balanced_rows.hpp"
#include "commands/plan/measured.hpp"
#include "loader/equivalents.hpp"
#include "placement/order_probe.hpp"
#include "placement/place_keys.hpp"

namespace keyway {
namespace {

// Adds the counts from what the headroom needs up to one and a half times that, in at most 25
// steps.
void add_counts_for_headroom(question& request) {
  const std::int32_t first =
      std::max(request.count_for_headroom().value(), request.counts.front().value() + 1);
  const std::int32_t last = std::min(first + (first / 2), max_partitions);
  const std::int32_t step = first > 100'000 ? first : 1 + ((last - first) / 25);
  for (std::int32_t count = first; count <= last; count += step) request.counts.emplace_back(count);
}

// Returns the counts at which to look for what a group needs. They start with every count that
// might be enough, and then rise in ever wider steps.
std::vector<partition_count> capacity_ladder(const question& request) {
  constexpr double highest = 20'000;
  std::set<partition_count> counts;
  for (const consumer_group& group : request.groups) {
    if (!request.rate || !group.rate_per_consumer) continue;
    const double least = *request.rate * request.headroom.value_or(1) / *group.rate_per_consumer;
    const double first = std::max(std::floor(least), 1.0 * request.counts.front().value());
    counts.insert(request.counts.front());
    double count = first;
    for (int step = 0; count <= std::min(highest, 32 * first); ++step) {
      counts.emplace(static_cast<std::int32_t>(count));
      count = step < 16 ? count + 1 : std::ceil(1.15 * count);
    }
  }
  return {counts.begin(), counts.end()};
}

std::vector<group_needs> needs_of(const decision& plan, const scenario& ladder) {
  std::vector<group_needs> all;
  for (std::size_t at = 0; at < plan.request.groups.size(); ++at) {
    const consumer_group& group = plan.request.groups[at];
    if (!plan.request.rate || !group.rate_per_consumer) continue;
    const double most_share =
        *group.rate_per_consumer / (*plan.request.rate * plan.request.headroom.value_or(1));
    group_needs& needs = all.emplace_back();
    needs.group = at;
    needs.spec = ladder.partitioner;
    for (const placement& row : ladder.placements) {
      const auto consumers = consumers_needed(group.shape.method, row, most_share);
      if (!consumers) continue;
      needs.partitions = row.count();
      needs.consumers = *consumers;
      break;
    }
    needs.hottest_key_is_too_much = !needs.partitions && plan.skew.hottest &&
                                    share_of(plan.stream.hottest[*plan.skew.hottest].size.records,
                                             plan.stream.total.records) > most_share;
  }
  return all;
}

// A small sample may happen to have no key that moves between old partitions, although a new key
// would. So the probe also tries made-up keys. For a live topic it tries as many as `grow` does.
void probe_order(decision& plan, std::size_t first_row) {
  const order_probe probe(plan.today().source, plan.request.counts.front(),
                          plan.live ? order_probe::thorough : order_probe::quick);
  const bool is_known = plan.is_writer_known();
  for (plan_row& row : std::span(plan.rows).subspan(first_row)) {
    row.is_todays_partitioner = row.is_todays_partitioner && is_known;
    row.can_keep_order = is_known && row.placed.unordered_records == 0 &&
                         row.placed.moved_from_today.value_or(relocation()).keys_between_old == 0 &&
                         probe.passes(row.source, row.placed.count());
  }
}

void diagnose_live(decision& plan, const live_evidence& live) {
  live_diagnosis diagnosis = diagnose_evidence(live, plan.today().source, plan.stream, plan.skew,
                                               !passes_skew(plan.today(), plan.request));
  plan.findings = std::move(diagnosis.findings);
  plan.is_idle_since_growth = diagnosis.is_idle_since_growth;
  plan.is_keyless_uneven = has_uneven_keyless(live.topic);
  plan.rows.front().is_as_written = !plan.is_writer_known();
}

growth_outlook outlook_of(const plan_row& row, const live_evidence& live) {
  const auto judged_by = [&](const placed_sample& sample) {
    growth_facts facts{
        .topic = live.conditions,
        .change = assess_change(row.source, {sample.written.count, row.placed.count()},
                                sample.written, *sample.places, {.now = live.now})};
    growth_outlook outlook{.facts = facts, .risks = risks_of(facts)};
    facts.way.drains = true;
    outlook.drain_would_do = std::ranges::none_of(risks_of(facts), &growth_risk::stops);
    return outlook;
  };
  growth_outlook outlook = judged_by(live.whole);
  if (live.changeover && !outlook.facts.change.places_todays_keys()) {
    outlook = judged_by(live.current);
    outlook.since = live.changeover;
  }
  return outlook;
}

// A plan never recommends what `grow` would refuse, or what assumes the wrong placement for the
// topic. A change of partitioner moves keys as a growth does, so the same risks apply to it.
void heed_risks(decision& plan, const live_evidence& live) {
  plan_row& row = plan.recommended ? plan.rows[plan.recommended->row] : plan.rows.front();
  growth_outlook& outlook = plan.outlook.emplace(outlook_of(row, live));
  if (outlook.stops(risk_kind::order) || !outlook.facts.change.places_todays_keys())
    row.can_keep_order = false;
  const bool cannot_move_keys =
      outlook.stops(risk_kind::compacted) || outlook.stops(risk_kind::streams);
  if (cannot_move_keys) plan.suggests_balance = false;
  if (cannot_move_keys || !plan.is_writer_known()) plan.remedies.clear();
  plan.is_withheld = plan.recommended &&
                     (cannot_move_keys || (!row.is_start && !outlook.drain_would_do) ||
                      !plan.is_writer_known() || plan.is_misplaced() || plan.is_keyless_uneven);
  if (!plan.is_withheld) return;
  plan.recommended.reset();
  // Streams hashes its internal topics modulo the count, so `elastic` would break its joins.
  if (!live.conditions.streams.empty()) {
    std::erase_if(plan.rows, [](const plan_row& each) {
      return each.is_alternative && each.source.is_elastic();
    });
  }
  // The risks that are shown must be those of the change that is shown.
  const plan_row* shown = plan.focus();
  if (shown == nullptr && outlook.facts.change.source.is_elastic() &&
      !live.conditions.streams.empty())
    shown = &plan.rows.back();
  if (shown != nullptr) plan.outlook.emplace(outlook_of(*shown, live));
}

// The candidates are the user's options, then keyway's alternatives, and then each of those again
// at the counts of the capacity ladder. These are the ends of the first two parts.
struct candidate_ends {
  std::size_t requested;
  std::size_t reported;
};

candidate_ends add_candidates(question& request) {
  std::vector<candidate>& list = request.run.candidates;
  const partition_count start = request.counts.front();
  if (request.from) list.push_back({*request.from, {start}});
  for (const partitioner& source : request.sources) list.push_back({source, request.counts});
  const std::size_t requested = list.size();

  // A growth can always keep today's partitioner, or use the `elastic` that would replace it.
  const std::string today = request.today().spec();
  for (const auto& spec : {std::optional(today), elastic_successor(today)}) {
    if (!spec || request.counts.size() == 1) continue;
    const partitioner other =
        partitioner(*spec, start).for_growth(start, std::ranges::max(request.counts));
    const auto is_listed = [&](const candidate& each) {
      return each.counts.size() > 1 && each.source.is_same_as(other);
    };
    if (std::ranges::none_of(list, is_listed)) list.push_back({other, request.counts});
  }
  const std::size_t reported = list.size();
  // Every partitioner gets a ladder, because the keys are read before one is recommended.
  const std::vector<partition_count> ladder = capacity_ladder(request);
  for (std::size_t at = 0; at < reported && !ladder.empty(); ++at)
    list.push_back({list[at].source, ladder});
  return {.requested = requested, .reported = reported};
}

void add_rows(decision& plan, std::span<scenario> scenarios, candidate_ends ends) {
  const question& request = plan.request;
  for (std::size_t at = 0; at < ends.reported; ++at) {
    const partitioner& source = request.run.candidates[at].source;
    std::vector<placement>& placements = scenarios[at].placements;
    for (placement& placed : placements) {
      if (request.from && at > 0) placed.moved = placed.moved_from_today;
      const bool is_start = &placed == placements.data();
      plan.rows.push_back({.source = source,
                           .placed = std::move(placed),
                           .is_start = is_start,
                           .is_alternative = at >= ends.requested,
                           .is_todays_partitioner = source.is_same_as(request.today())});
    }
  }
}

void measure_and_assign(decision& plan, std::size_t first_row) {
  const question& request = plan.request;
  if (plan.live) measure_rows(plan.live->current, plan.stream, plan.rows, first_row);
  std::optional<traffic> topic;
  if (request.rate)
    topic = traffic{.rate = *request.rate, .headroom = request.headroom.value_or(1)};
  for (plan_row& row : std::span(plan.rows).subspan(first_row)) {
    for (const consumer_group& group : request.groups)
      row.groups.push_back(predict_group(group, row.placed, request.counts.front(), topic));
  }
}

void add_balanced_rows(decision& plan, balanced_rows& balancing) {
  const std::size_t first_row = plan.rows.size();
  std::ranges::move(balancing.fit(plan), std::back_inserter(plan.rows));
  plan.suggests_balance = plan.request.counts.size() == 1 && balancing.would_help(plan);
  if (plan.rows.size() == first_row) return;
  measure_and_assign(plan, first_row);
  probe_order(plan, first_row);
  plan.recommended = recommend(plan.rows, plan.request, plan.live.has_value());
}

}  // namespace

bool decision::is_writer_known() const noexcept {
  return !live || (live->writer.basis != writer_basis::unknown && !is_idle_since_growth &&
                   std::ranges::none_of(findings, [](const live_finding& each) {
                     return is_misplacement(each.cause) && each.cause != trouble::keyless_pileup;
                   }));
}

const plan_row* decision::requested_change() const noexcept {
  const plan_row* only = nullptr;
  int changes = 0;
  for (const plan_row& row : rows) {
    if (!is_asked_for(row) || !row.is_change() || (row.is_start && request.counts.size() > 1))
      continue;
    only = &row;
    ++changes;
  }
  if (changes == 1) return only;
  return recommended ? &rows[recommended->row] : nullptr;
}

bool decision::is_skewed() const noexcept {
  return skew.cause != skew_cause::chance && skew.cause != skew_cause::no_keys &&
         skew.cause != skew_cause::few_keys && !is_idle_since_growth &&
         (skew.cause != skew_cause::keyless_runs || is_misplaced());
}

decision decide(question request, live_evidence live) {
  describe_partitions(live.current, request.run.weighs_bytes, live.topic);
  const auto keys = keys_in(*live.current.places, request.run.weighs_bytes);
  return decide(std::move(request), *keys, std::move(live));
}

decision decide(question request, key_source& keys, std::optional<live_evidence> live) {
  if (request.sweeps_counts) add_counts_for_headroom(request);
  const candidate_ends ends = add_candidates(request);
  balanced_rows balancing(request);
  placement_result placed = place_keys(keys, request.run, balancing.fitter());
  decision plan;
  plan.request = std::move(request);
  plan.stream = std::move(placed.stream);
  plan.keys = std::move(placed.keys);
  plan.live = std::move(live);
  add_rows(plan, placed.scenarios, ends);
  measure_and_assign(plan, 0);

  const partitioner& today = plan.request.today();
  plan.skew = judge_skew(plan.stream, plan.today().placed, today);
  if (plan.live) diagnose_live(plan, *plan.live);
  if (plan.skew.cause == skew_cause::hot_keys || plan.skew.cause == skew_cause::chance)
    plan.remedies = find_remedies(today, plan.stream, plan.today().placed);
  if (plan.rows.size() > 1) probe_order(plan, 1);
  plan.recommended = recommend(plan.rows, plan.request, plan.live.has_value());
  add_balanced_rows(plan, balancing);
  if (plan.live) heed_risks(plan, *plan.live);
  const partitioner advised =
      plan.advised().balance ? balancing.start().value_or(today) : plan.advised().source;
  for (std::size_t at = ends.reported; at < placed.scenarios.size() && plan.needs.empty(); ++at) {
    if (plan.request.run.candidates[at].source.is_same_as(advised))
      plan.needs = needs_of(plan, placed.scenarios[at]);
  }
  // A topic's keys are the exact bytes that were hashed, so they need no hints.
  if (!plan.live) plan.hints = hints_for(*plan.keys, plan.stream, plan.request.run.threads);
  plan.breaches = breaches_of(plan);
  plan.conclusion = conclude(plan);
  return plan;
}

}  // namespace keyway
