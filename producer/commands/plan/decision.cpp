#include "commands/plan/decision.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "loader/equivalents.hpp"
#include "placement/order_probe.hpp"

namespace keyway {
namespace {

// Counts at which to look for what a group needs: each of the first few that could do, and then
// ever wider steps.
std::vector<partition_count> capacity_ladder(const question& asked) {
  constexpr double highest = 20'000;
  std::set<partition_count> counts;
  for (const consumer_group& group : asked.groups) {
    if (!asked.rate || !group.rate_per_consumer) continue;
    const double least = *asked.rate * asked.headroom.value_or(1) / *group.rate_per_consumer;
    const double first = std::max(std::floor(least), 1.0 * asked.counts.front().value());
    counts.insert(asked.counts.front());
    double count = first;
    for (int step = 0; count <= std::min(highest, 32 * first); ++step) {
      counts.emplace(static_cast<std::int32_t>(count));
      count = step < 16 ? count + 1 : std::ceil(1.15 * count);
    }
  }
  return {counts.begin(), counts.end()};
}

std::vector<group_needs> needs_of(const decision& made, std::span<const placement> ladder) {
  std::vector<group_needs> all;
  for (std::size_t at = 0; at < made.asked.groups.size(); ++at) {
    const consumer_group& group = made.asked.groups[at];
    if (!made.asked.rate || !group.rate_per_consumer) continue;
    const double most_share =
        *group.rate_per_consumer / (*made.asked.rate * made.asked.headroom.value_or(1));
    group_needs& needs = all.emplace_back();
    needs.group = at;
    for (const placement& row : ladder) {
      const auto consumers = consumers_needed(group.shape.method, row, most_share);
      if (!consumers) continue;
      needs.partitions = row.count();
      needs.consumers = *consumers;
      break;
    }
    needs.hottest_key_is_too_much = !needs.partitions && made.skew.hottest &&
                                    share_of(made.stream.hottest[*made.skew.hottest].size.records,
                                             made.stream.total.records) > most_share;
  }
  return all;
}

bool groups_keys(const partitioner& source) {
  return std::ranges::any_of(std::array{"delimiter", "range", "pin"},
                             [&](const char* option) { return source.options().contains(option); });
}

// With few keys, none may happen to move between old partitions although the next new key would. So
// made-up keys are asked about too: for a live topic as many as `grow` asks about.
void probe_order(decision& made) {
  const order_probe probe(made.today().source, made.asked.counts.front(),
                          made.live ? order_probe::thorough : order_probe::quick);
  const bool is_known = made.is_writer_known();
  for (plan_row& row : std::span(made.rows).subspan(1)) {
    row.is_todays_partitioner = row.is_todays_partitioner && is_known;
    row.can_keep_order = is_known && row.placed.unordered_records == 0 &&
                         row.placed.moved_from_today.value_or(relocation()).keys_between_old == 0 &&
                         probe.passes(row.source, row.placed.count());
  }
}

bool is_idle(const live_evidence& live) {
  constexpr std::int64_t an_hour_ms = 3'600'000;
  const time_span written = live.current.written.when;
  return live.topic.rate() == 0 && written.is_known() && written.last < live.now - an_hour_ms;
}

void diagnose_live(decision& made, const live_evidence& live) {
  // A rotation that the audit found, and that the user did not name, is a finding.
  const bool scatters_on_purpose =
      made.today().source.ignores_keys() && live.writer == writer_basis::assumed;
  std::vector<live_finding> findings = diagnose_writers(live.current, scatters_on_purpose);
  if (auto change = recent_switch(live.whole.written, live.now)) findings.push_back(*change);
  made.findings = diagnose(live.topic, std::move(findings));
  made.is_keyless_uneven = has_uneven_keyless(live.topic);
  reconcile(made.skew, made.findings, live.topic, made.stream,
            !passes_skew(made.today(), made.asked));
  if (is_idle(live) && live.current.written.writers.size() == 1 &&
      passes_skew(made.today(), made.asked)) {
    made.is_idle_since_growth = std::erase_if(made.findings, [](const live_finding& each) {
                                  return each.cause == trouble::stale_count;
                                }) > 0;
  }
  made.rows.front().is_as_written = !made.is_writer_known();
}

growth_outlook outlook_of(const plan_row& row, const live_evidence& live) {
  const auto judged_by = [&](const placed_sample& sample) {
    growth_facts facts{
        .topic = live.conditions,
        .change = assess_change(row.source, {sample.written.count, row.placed.count()},
                                sample.written, sample.places->keys(), {.now = live.now})};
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

// Nothing is recommended that `grow` would refuse, or that rests on a placement that is not the
// topic's. A change of partitioner alone moves keys as a growth does, and harms the same topics.
void heed_risks(decision& made, const live_evidence& live) {
  plan_row& row = made.recommended ? made.rows[made.recommended->row] : made.rows.front();
  growth_outlook& outlook = made.outlook.emplace(outlook_of(row, live));
  if (outlook.stops(risk_kind::order) || !outlook.facts.change.places_todays_keys())
    row.can_keep_order = false;
  const bool cannot_move_keys =
      outlook.stops(risk_kind::compacted) || outlook.stops(risk_kind::streams);
  if (cannot_move_keys || !made.is_writer_known()) made.remedies.clear();
  made.is_withheld = made.recommended &&
                     (cannot_move_keys || (!row.is_start && !outlook.drain_would_do) ||
                      !made.is_writer_known() || made.is_misplaced() || made.is_keyless_uneven);
  if (!made.is_withheld) return;
  made.recommended.reset();
  // Streams hashes its internal topics modulo the count, so `elastic` would break its joins.
  if (!live.conditions.streams.empty()) {
    std::erase_if(made.rows, [](const plan_row& each) {
      return each.is_alternative && each.source.is_elastic();
    });
  }
  // The risks that are shown must be those of the change that is shown.
  const plan_row* shown = made.focus();
  if (shown == nullptr && outlook.facts.change.source.is_elastic() &&
      !live.conditions.streams.empty())
    shown = &made.rows.back();
  if (shown != nullptr) made.outlook.emplace(outlook_of(*shown, live));
}

}  // namespace

bool decision::is_writer_known() const noexcept {
  return !live || (live->writer != writer_basis::unknown && !is_idle_since_growth &&
                   std::ranges::none_of(findings, [](const live_finding& each) {
                     return is_misplacement(each.cause) && each.cause != trouble::keyless_pileup;
                   }));
}

const plan_row* decision::asked_change() const noexcept {
  const plan_row* only = nullptr;
  int changes = 0;
  for (const plan_row& row : rows) {
    if (row.is_alternative || !row.is_change() || (row.is_start && asked.counts.size() > 1))
      continue;
    only = &row;
    ++changes;
  }
  if (changes == 1) return only;
  return recommended ? &rows[recommended->row] : nullptr;
}

std::vector<const plan_row*> decision::proposals() const {
  std::vector<const plan_row*> judged;
  for (const plan_row& row : rows) {
    const bool is_baseline = asked.from_spec && &row == rows.data();
    const bool is_real =
        live && &row == rows.data() && (asked.counts.size() == 1 || is_misplaced());
    if (is_real ||
        (!row.is_alternative && !is_baseline && (!row.is_start || asked.counts.size() == 1)))
      judged.push_back(&row);
  }
  return judged;
}

advisor::advisor(question asked) : asked_(std::move(asked)) {
  std::vector<candidate>& list = asked_.run.candidates;
  const partition_count start = asked_.counts.front();
  if (asked_.from_spec) list.push_back({partitioner(*asked_.from_spec, start), {start}});
  for (const std::string& spec : asked_.specs)
    list.push_back({partitioner(spec, start), asked_.counts});
  requested_ = list.size();

  // Growing as things are, and with the elastic that would take over, are always options.
  const std::string today = list.front().source.spec();
  for (const auto& spec : {std::optional(today), elastic_successor(today)}) {
    if (!spec || asked_.counts.size() == 1) continue;
    const partitioner other(*spec, start);
    const auto is_listed = [&](const candidate& each) {
      return each.counts.size() > 1 && each.source.is_same_as(other);
    };
    if (std::ranges::none_of(list, is_listed)) list.push_back({other, asked_.counts});
  }
  reported_ = list.size();
  // Which partitioner will be recommended is known only once the keys have been read.
  const std::vector<partition_count> ladder = capacity_ladder(asked_);
  for (std::size_t at = 0; at < reported_ && !ladder.empty(); ++at)
    list.push_back({list[at].source, ladder});
}

void advisor::add_rows(std::span<scenario> scenarios, decision& made) const {
  for (std::size_t at = 0; at < reported_; ++at) {
    const partitioner& source = candidates()[at].source;
    std::vector<placement>& placements = scenarios[at].placements;
    for (placement& placed : placements) {
      if (asked_.from_spec && at > 0) placed.moved = placed.moved_from_today;
      const bool is_start = &placed == placements.data();
      made.rows.push_back({.source = source,
                           .placed = std::move(placed),
                           .is_start = is_start,
                           .is_alternative = at >= requested_,
                           .is_todays_partitioner = source.is_same_as(asked_.run.today()),
                           .groups = {}});
    }
  }
  if (made.live) measure_rows(made.live->current, made.stream, made.rows);
  std::optional<traffic> topic;
  if (asked_.rate) topic = traffic{.rate = *asked_.rate, .headroom = asked_.headroom.value_or(1)};
  for (plan_row& row : made.rows) {
    for (const consumer_group& group : asked_.groups)
      row.groups.push_back(predict_group(group, row.placed, asked_.counts.front(), topic));
  }
}

decision advisor::decide(key_source& keys) const {
  return decide(plan(keys, asked_.run), std::nullopt);
}

decision advisor::decide(live_evidence live) const {
  describe_partitions(live.current, asked_.run.weighs_bytes, live.topic);
  plan_result planned = plan(*keys_in(*live.current.places, asked_.run.weighs_bytes), asked_.run);
  return decide(std::move(planned), std::move(live));
}

decision advisor::decide(plan_result planned, std::optional<live_evidence> live) const {
  decision made;
  made.asked = asked_;
  made.stream = std::move(planned.stream);
  made.keys = std::move(planned.keys);
  made.live = std::move(live);
  add_rows(planned.scenarios, made);

  const partitioner& today = asked_.run.today();
  made.skew = judge_skew(made.stream, made.today().placed);
  if (made.skew.cause == skew_cause::poor_hash && groups_keys(today))
    made.skew.cause = skew_cause::grouped_keys;
  if (made.live) diagnose_live(made, *made.live);
  if (made.skew.cause == skew_cause::hot_keys || made.skew.cause == skew_cause::chance)
    made.remedies = find_remedies(today, made.stream, made.today().placed);
  if (made.rows.size() > 1) probe_order(made);
  made.recommended = recommend(made.rows, asked_, made.live.has_value());
  if (made.live) heed_risks(made, *made.live);
  for (std::size_t at = reported_; at < candidates().size() && made.needs.empty(); ++at) {
    if (candidates()[at].source.is_same_as(made.advised().source))
      made.needs = needs_of(made, planned.scenarios[at].placements);
  }
  // A topic's keys are the very bytes that were hashed, so they need no hints.
  if (!made.live) made.hints = hints_for(*made.keys);
  return made;
}

}  // namespace keyway
