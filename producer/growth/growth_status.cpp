#include "growth/growth_status.hpp"

#include <fmt/core.h>

#include <numeric>

#include "decode/calendar.hpp"
#include "fetch/topic_groups.hpp"
#include "options/plugin_instance.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

std::string straggler_words(const stragglers& late, const growth_state& growth) {
  std::vector<std::string> keys;
  keys.reserve(late.examples.size());
  for (const hot_key& each : late.examples) keys.push_back(quoted_key(each.key));
  return fmt::format(
      "a producer {}: past the barrier, the old partitions have {} of {} that belong elsewhere, "
      "such as {}{}. Those keys may be out of order. Find who writes them, and give it the config",
      late.on_old_count == late.records
          ? fmt::format("is still on the old count of {}", growth.from)
          : "uses another partitioner",
      counted(late.records, "record"), counted(late.keys, "key"), listed(keys),
      late.when.is_known() ? ", last at " + utc_text(late.when.last) : "");
}

std::optional<std::string> count_problem(std::int32_t count, const growth_state& growth) {
  const bool was_added = growth.phase >= growth_phase::added;
  if (growth.phase > growth_phase::sealed || count == growth.to ||
      (!was_added && count == growth.from)) {
    return std::nullopt;
  }
  const bool has_shrunk = count < (was_added ? growth.to : growth.from);
  return fmt::format(
      "the topic has {} partitions, and not the {} of this growth, so {}{}", count, growth.to,
      has_shrunk ? "it was made anew" : "another tool has added some. Keys may be out of order",
      growth.is_under_way() && !has_shrunk
          ? fmt::format(". To finish it, run --execute with --to {}", count)
          : "");
}

}  // namespace

std::uint64_t group_distance::total() const noexcept {
  return static_cast<std::uint64_t>(std::reduce(offsets_to_go.begin(), offsets_to_go.end()));
}

bool growth_status::has_missed_its_time() const noexcept {
  return growth && growth->state.phase < growth_phase::added && count == growth->state.from &&
         !growth->drains() && seen_at > growth->add_by();
}

std::vector<std::string> growth_status::problems() const {
  std::vector<std::string> found;
  if (!growth) return found;
  if (auto problem = count_problem(count, growth->state)) found.push_back(*std::move(problem));
  if (has_missed_its_time()) {
    found.emplace_back(
        "the time to add the partitions has passed: run --execute with a later --hold-until, and "
        "deploy that, or --abort");
  }
  if (late && late->records > 0) found.push_back(straggler_words(*late, growth->state));
  if (const auto early = growth->early_records) {
    found.push_back(fmt::format(
        "a producer has no hold, or a fast clock: {} reached the new partitions before the hold's "
        "end. Keys that it shares with other producers may be out of order",
        counted(static_cast<std::uint64_t>(*early), "record")));
  }
  if (growth->was_added_late()) {
    found.push_back(fmt::format(
        "the partitions were not seen until {}, perhaps too late for all producers to change over "
        "together. The barrier waited for them, so only keys with several producers may be out of "
        "order",
        utc_text(growth->added_at.value_or(0))));
  }
  const std::vector<std::int64_t>& barrier = growth->state.barrier;
  if (growth->drains() && !barrier.empty() &&
      growth->drained_offsets != std::reduce(barrier.begin(), barrier.end())) {
    found.emplace_back(
        "the topic was not drained, or records arrived after it was. Their keys may be out of "
        "order");
  }
  return found;
}

growth_status status_of(growing_topic& topic, const partitioner* source) {
  const std::vector<growth_terms> all = topic.growths();
  const std::optional<growth_terms> last = last_not_aborted(all);
  growth_status status{.topic = topic.name(),
                       .count = last ? topic.count_after(*last) : topic.count(),
                       .seen_at = wall_clock_ms()};
  if (all.empty()) return status;
  // An aborted growth must not hide an earlier one, whose gates may still be shut.
  const growth_state& state = status.growth.emplace(last.value_or(all.back())).state;
  if (state.from != all.back().state.from)
    status.notes.push_back(
        fmt::format("the later growth to {} partitions is aborted", all.back().state.to));
  if (state.phase > growth_phase::sealed) return status;

  const std::int32_t old = std::min(state.from, status.count);
  const topic_access records(topic.config(), topic.name(), fetcher_choice::automatic);
  group_admin groups = groups_of(records, partition_count(status.count));
  const std::vector<std::string> names = groups.readers();
  auto commits = groups.commits(names);
  auto members = groups.members(names);
  const std::vector<std::int64_t> starts = topic.starts(old);
  std::vector<std::int64_t> barrier = topic.ends(old);
  if (!state.is_under_way()) barrier = reachable_barrier(state, barrier);
  for (const std::string& name : names) {
    commits[name].resize(starts.size(), -1);
    status.groups.push_back({.name = name,
                             .members = members.contains(name)
                                            ? std::optional(members[name].names.size())
                                            : std::nullopt,
                             .offsets_to_go = offsets_to_go(barrier, commits[name], starts)});
  }
  std::ranges::stable_sort(status.groups, std::greater(), &group_distance::total);
  if (const auto& note = groups.note()) status.notes.push_back(*note);
  if (source != nullptr && !state.is_under_way() && status.count == state.to)
    status.late = find_stragglers(records, state, *source);
  return status;
}

}  // namespace keyway
