#include "advice/decision.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/planner.hpp"
#include "contract/sample_keys.hpp"
#include "loader/equivalents.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

// With few keys, none may happen to move between old partitions although the next new key would.
class order_probe {
 public:
  order_probe(const partitioner& today, partition_count start)
      : start_(start), keys_(numeric_keys(1000)) {
    if (!today.key_decides()) return;
    const instance asked(today);
    for (const std::string& key : keys_) {
      homes_.push_back(asked.scatters(key_view(key)) ? no_partition
                                                     : asked.partition(key_view(key), start));
    }
  }

  [[nodiscard]] bool passes(const partitioner& source, const placement& row) const {
    if (homes_.empty() || !source.key_decides() || row.unordered_records > 0 ||
        row.moved_from_today.value_or(relocation()).keys_between_old > 0)
      return false;
    const instance asked(source);
    for (std::size_t at = 0; at < keys_.size(); ++at) {
      const partition_id home = asked.partition(key_view(keys_[at]), row.count());
      if (start_.contains(homes_[at]) && start_.contains(home) && home != homes_[at]) return false;
    }
    return true;
  }

 private:
  partition_count start_;
  std::vector<std::string> keys_;
  std::vector<partition_id> homes_;
};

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

}  // namespace

const plan_row* decision::focus() const noexcept {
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
    if (!row.is_alternative && !is_baseline && (!row.is_start || asked.counts.size() == 1))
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

decision advisor::decide(key_source& keys) const {
  plan_result planned = plan(keys, asked_.run);
  decision made;
  made.asked = asked_;
  made.stream = std::move(planned.stream);
  made.keys = std::move(planned.keys);

  const partitioner& today = asked_.run.today();
  const partition_count start = asked_.counts.front();
  const order_probe probe(today, start);
  std::optional<traffic> topic;
  if (asked_.rate) topic = traffic{.rate = *asked_.rate, .headroom = asked_.headroom.value_or(1)};
  for (std::size_t at = 0; at < reported_; ++at) {
    const partitioner& source = candidates()[at].source;
    std::vector<placement>& placements = planned.scenarios[at].placements;
    for (placement& placed : placements) {
      if (asked_.from_spec && at > 0) placed.moved = placed.moved_from_today;
      const bool is_start = &placed == placements.data();
      const bool can_keep_order = probe.passes(source, placed);
      plan_row row{.source = source,
                   .placed = std::move(placed),
                   .is_start = is_start,
                   .is_alternative = at >= requested_,
                   .is_todays_partitioner = source.is_same_as(today),
                   .can_keep_order = can_keep_order,
                   .groups = {}};
      for (const consumer_group& group : asked_.groups)
        row.groups.push_back(predict_group(group, row.placed, start, topic));
      made.rows.push_back(std::move(row));
    }
  }
  made.skew = judge_skew(made.stream, made.today().placed);
  if (made.skew.cause == skew_cause::poor_hash && groups_keys(today))
    made.skew.cause = skew_cause::grouped_keys;
  if (made.skew.cause == skew_cause::hot_keys || made.skew.cause == skew_cause::chance)
    made.remedies = find_remedies(today, made.stream, made.today().placed);
  made.recommended = recommend(made.rows, asked_);
  for (std::size_t at = reported_; at < candidates().size() && made.needs.empty(); ++at) {
    if (candidates()[at].source.is_same_as(made.advised().source))
      made.needs = needs_of(made, planned.scenarios[at].placements);
  }
  made.hints = hints_for(*made.keys);
  return made;
}

}  // namespace keyway
