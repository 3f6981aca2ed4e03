#include "commands/grow/growth_status.hpp"

#include <fmt/core.h>

#include <numeric>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "kafka/topic/growth_facts.hpp"
#include "kafka/topic/record_check.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

bool has_expected_count(std::int32_t count, const growth_state& growth) {
  return growth.phase > growth_phase::sealed || count == growth.to ||
         (growth.phase < growth_phase::added && count == growth.from);
}

// Compares the groups' commits with the topic's offsets. It reads the commits first, so that no
// commit is past the end offset that it is compared with.
class group_reviewer {
 public:
  group_reviewer(growing_topic& topic, std::int32_t count)
      : topic_(&topic),
        groups_(groups_of(topic.records(), partition_count(count))),
        survey_(groups_.survey()),
        starts_(topic.starts(count)),
        ends_(topic.ends(count)),
        check_(topic.records()) {}

  void review(const std::vector<growth_terms>& growths, const growth_terms& last,
              growth_status& status) {
    const growth_state& state = last.state;
    std::vector<std::int64_t> barrier = state.barrier.empty() ? ends_ : state.barrier;
    barrier.resize(static_cast<std::size_t>(std::min(state.from, status.count)));
    status.is_barrier_past_end = state.phase == growth_phase::sealed && is_past_end(state);
    for (const topic_group& group : survey_.readers) {
      status.groups.push_back(
          {.name = group.name,
           .members = group.members ? std::optional(group.members->names.size()) : std::nullopt,
           .offsets_to_go = offsets_to_go(barrier, group.commits, starts_)});
      if (!state.is_under_way()) find_unstarted(group, state.from, status.groups.back());
    }
    for (const growth_terms& growth : growths) find_early_readers(growth, last, status);
    if (!state.is_under_way()) find_unowned(status);
    const topic_conditions conditions = replication_of(topic_->records());
    const bool has_old_records =
        state.is_under_way() ||
        !std::equal(barrier.begin(), barrier.end(), starts_.begin(), std::less_equal());
    status.is_compacted = conditions.is_compacted && has_old_records;
    if (state.is_under_way()) status.below_min_in_sync = conditions.below_min_in_sync;
    if (has_old_records) status.unanswered = conditions.unanswered;
    status.share_groups = survey_.share_groups;
    status.groups_gap = survey_.gap;
    if (!survey_.unknown.empty()) {
      status.notes.push_back(fmt::format("{} may read the topic too, but cannot be described",
                                         counted(survey_.unknown.size(), "other group")));
    }
  }

 private:
  [[nodiscard]] bool is_past_end(const growth_state& sealed) const {
    return sealed.barrier.size() > ends_.size() ||
           !std::equal(sealed.barrier.begin(), sealed.barrier.end(), ends_.begin(),
                       std::less_equal());
  }

  bool has_record_to_read(const topic_group& group, std::size_t at, std::int64_t end) {
    const std::int64_t next = std::max(group.commits[at], starts_[at]);
    return next < end && check_.has_record(static_cast<std::int32_t>(at), next, end);
  }

  bool has_read_early(const topic_group& group, const growth_terms& growth) {
    const growth_state& state = growth.state;
    if (state.phase > growth_phase::sealed || !has_read_from(group, state.from, starts_))
      return false;
    if (state.is_under_way() && !growth.drains()) return true;
    if (is_past_end(state)) return false;
    for (std::size_t at = 0; std::cmp_less(at, state.from); ++at) {
      if (has_record_to_read(group, at, state.is_under_way() ? ends_[at] : state.barrier[at]))
        return true;
    }
    return false;
  }

  // A group that catches up leaves no trace in its commits, so the seal's record counts too.
  void find_early_readers(const growth_terms& growth, const growth_terms& last,
                          growth_status& status) {
    if (growth.is_of_other_topic(last.topic_id)) return;
    std::vector<const topic_group*> early;
    std::vector<group_progress*> shown;
    for (std::size_t at = 0; at < survey_.readers.size(); ++at) {
      const topic_group& group = survey_.readers[at];
      const bool is_on_record = growth.state.from == last.state.from &&
                                growth.early_groups.contains(recorded_group(group.name));
      if (status.groups[at].read_early || (!is_on_record && !has_read_early(group, growth)))
        continue;
      early.push_back(&group);
      shown.push_back(&status.groups[at]);
    }
    if (early.empty()) return;
    const std::vector<keys_at_risk> counts =
        count_keys_at_risk(topic_->records(), early, growth.state.from, starts_, ends_);
    for (std::size_t at = 0; at < counts.size(); ++at) shown[at]->read_early = counts[at];
  }

  void find_unstarted(const topic_group& group, std::int32_t from, group_progress& progress) {
    for (auto at = static_cast<std::size_t>(from); at < ends_.size(); ++at) {
      if (group.commits[at] >= 0) continue;
      progress.unstarted.push_back(static_cast<std::int32_t>(at));
      progress.has_unstarted_records |= ends_[at] > starts_[at];
    }
  }

  std::vector<std::int32_t> unowned_by(const topic_group& group) {
    std::vector<std::int32_t> unowned;
    // Members that own nothing here may have gone on to other topics.
    if (!group.members || !group.members->is_settled || group.members->owners.empty()) return {};
    for (std::size_t at = 0; at < ends_.size(); ++at) {
      const auto partition = static_cast<std::int32_t>(at);
      if (!group.members->owners.contains(partition) && has_record_to_read(group, at, ends_[at]))
        unowned.push_back(partition);
    }
    return unowned;
  }

  // A cooperative rebalance leaves partitions unowned between its rounds, so this looks twice.
  void find_unowned(growth_status& status) {
    std::set<std::string> suspects;
    for (const topic_group& group : survey_.readers) {
      if (!unowned_by(group).empty()) suspects.insert(group.name);
    }
    if (suspects.empty()) return;
    sleep_for(std::chrono::seconds(3));
    for (const topic_group& group : groups_.survey(suspects).readers)
      std::ranges::find(status.groups, group.name, &group_progress::name)->unowned =
          unowned_by(group);
  }

  growing_topic* topic_;
  group_admin groups_;
  group_survey survey_;
  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> ends_;
  record_check check_;
};

}  // namespace

std::uint64_t group_progress::total() const noexcept {
  return static_cast<std::uint64_t>(std::reduce(offsets_to_go.begin(), offsets_to_go.end()));
}

bool growth_status::has_missed_its_time() const noexcept {
  return growth && growth->state.phase < growth_phase::added && count == growth->state.from &&
         !growth->drains() && seen_at > growth->add_by();
}

std::vector<growth_problem> growth_status::problems() const {
  std::vector<growth_problem> present;
  if (!growth) return present;
  const auto add = [&](problem_kind kind, bool is_present, const group_progress* group = nullptr) {
    if (is_present) present.push_back({.kind = kind, .group = group});
  };
  const growth_state& state = growth->state;
  if (is_recreated) {
    add(problem_kind::recreated, state.phase <= growth_phase::sealed);
    return present;
  }
  add(problem_kind::other_count, !has_expected_count(count, state));
  add(problem_kind::missed_time, has_missed_its_time());
  add(problem_kind::stragglers, late && late->records > 0);
  add(problem_kind::no_hold, growth->early_records.has_value());
  add(problem_kind::added_late, growth->was_added_late());
  add(problem_kind::not_drained,
      growth->drains() && !state.barrier.empty() &&
          growth->drained_offsets != std::reduce(state.barrier.begin(), state.barrier.end()));
  add(problem_kind::compacted,
      is_compacted && !growth->forced_risks.contains(risk_kind::compacted));
  add(problem_kind::below_min_insync, !below_min_in_sync.empty());
  add(problem_kind::unreplicated_barrier, growth->is_barrier_doubtful);
  add(problem_kind::unreachable_barrier, is_barrier_past_end && count >= state.to);
  add(problem_kind::unchecked,
      !unanswered.empty() && !growth->forced_risks.contains(risk_kind::unchecked));
  add(problem_kind::groups_unseen, groups_gap.has_value());
  for (const group_progress& group : groups) {
    if (group.is_ignored) continue;
    add(problem_kind::read_early, group.read_early.has_value(), &group);
    add(problem_kind::unowned_partitions, !group.unowned.empty(), &group);
    // After a hold, the group may have a gate, which starts those partitions at their beginning.
    add(problem_kind::may_skip,
        growth->drains() && group.is_stopped() && group.has_unstarted_records, &group);
  }
  return present;
}

growth_status status_of(growing_topic& topic, const partitioner* source,
                        const std::set<std::string>& ignored_groups) {
  const std::vector<growth_terms> all = topic.growths();
  const std::optional<growth_terms> last = last_not_aborted(all);
  growth_status status{.topic = topic.name(),
                       .count = last ? topic.count_after(*last) : topic.count(),
                       .seen_at = wall_clock_ms()};
  if (all.empty()) return status;
  // An aborted growth must not hide an earlier growth, whose gates may still be closed.
  const growth_terms& growth = status.growth.emplace(last.value_or(all.back()));
  const growth_state& state = growth.state;
  if (state.from != all.back().state.from)
    status.notes.push_back(
        fmt::format("a later growth, to {} partitions, was aborted", all.back().state.to));
  status.is_recreated = growth.is_of_other_topic(topic.records().layout().id);
  if (state.phase == growth_phase::aborted || status.is_recreated) return status;

  group_reviewer(topic, status.count).review(all, growth, status);
  for (group_progress& group : status.groups)
    group.is_ignored = ignored_groups.contains(group.name);
  std::ranges::stable_sort(status.groups, std::greater(), &group_progress::total);
  if (source != nullptr && state.phase == growth_phase::sealed && status.count == state.to)
    status.late = find_stragglers(topic.records(), state, *source);
  return status;
}

}  // namespace keyway
