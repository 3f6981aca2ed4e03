#include "kafka/copy/group_move.hpp"

#include <fmt/core.h>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/copy/read_back.hpp"
#include "kafka/copy/source_reader.hpp"
#include "kafka/growth/growth_terms.hpp"
#include "kafka/reader/queries.hpp"
#include "kafka/topic/topic_groups.hpp"

namespace keyway {
namespace {

copy_mark last_passed_mark(const offset_list& commits, const progress_topic& progress,
                           const copy_state& state) {
  copy_mark end{
      .passed = state.passed, .ends = state.written.ends, .records = state.written.records};
  if (has_passed(commits, end)) return end;
  std::optional<copy_mark> best;
  progress.for_each_state(state.began_at, [&](const copy_state& each) {
    for (const copy_mark& mark : each.marks) {
      if (has_passed(commits, mark) && (!best || mark.records > best->records)) best = mark;
    }
  });
  if (best) return *best;
  throw std::runtime_error(fmt::format(
      "topic {} has lost the start of the copy's progress, so no group that is behind can be moved",
      progress.access().name()));
}

void commit_offsets(const client& member, const std::string& group, const std::string& topic,
                    const offset_list& offsets) {
  using namespace std::chrono_literals;
  const partition_list list(rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
  for (std::int32_t partition = 0; const std::int64_t offset : offsets)
    rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition++)->offset = offset;
  for (const auto deadline = std::chrono::steady_clock::now() + 30s;; sleep_for(250ms)) {
    const rd_kafka_resp_err_t error = rd_kafka_commit(member.get(), list.get(), 0);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR &&
        first_commits(member.get(), topic, static_cast<std::int32_t>(offsets.size())) == offsets)
      return;
    if (error == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID ||
        error == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS)
      refuse_running({group});
    const bool is_denied = error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
    if (!is_denied && std::chrono::steady_clock::now() < deadline) continue;
    throw std::runtime_error(fmt::format(
        "cannot set the offsets of group {}: {}. {} the command again", quoted_key(group),
        error == RD_KAFKA_RESP_ERR_NO_ERROR ? "the cluster did not keep them"
                                            : rd_kafka_err2str(error),
        is_denied ? "Ask for the Read permission on the group, and run" : "Run"));
  }
}

}  // namespace

std::vector<topic_group> groups_to_move(const topic_access& source, const copy_order& order) {
  if (order.groups.empty()) return {};
  group_survey survey = groups_of(source, source.layout().count).survey(order.groups);
  for (const std::string& name : order.groups) {
    if (std::ranges::count(survey.readers, name, &topic_group::name) > 0) continue;
    std::string cause = fmt::format(
        "it has no committed offset on topic {}. Check its name, and the Describe permission on it",
        order.source);
    if (std::ranges::count(survey.share_groups, name) > 0)
      cause = "it is a share group, whose offsets keyway cannot move";
    throw std::runtime_error(
        fmt::format("cannot move group {}: {}", quoted_key(name), survey.gap.value_or(cause)));
  }
  const offset_list ends = source.high_watermarks(all_partitions(source.layout().count));
  for (const topic_group& group : survey.readers) {
    const std::vector<offset_range> beyond = ranges_from(ends, group.commits);
    if (beyond.empty()) continue;
    throw std::runtime_error(fmt::format(
        "cannot move group {}: its offset is past the end of partition {} of topic {}, so keyway "
        "cannot tell what it has read. Reset its offsets first",
        quoted_key(group.name), beyond.front().partition, order.source));
  }
  return std::move(survey.readers);
}

std::vector<std::string> running_among(const std::vector<topic_group>& groups,
                                       const copy_state& state) {
  std::vector<std::string> names;
  for (const topic_group& group : groups) {
    if (is_running(group) && !state.moved_groups.contains(recorded_group(group.name)))
      names.push_back(group.name);
  }
  return names;
}

void refuse_running(const std::vector<std::string>& groups) {
  throw std::runtime_error(fmt::format(
      "group {} is running, so its offsets cannot be moved. Stop all of its members, and run the "
      "command again",
      some_of(groups)));
}

bool has_passed(const offset_list& commits, const copy_mark& mark) {
  for (std::size_t at = 0; at < mark.passed.size(); ++at) {
    if (std::max<std::int64_t>(commits.at(at), 0) < mark.passed[at]) return false;
  }
  return true;
}

moved_group move_group(const topic_group& group, const topic_access& source,
                       const progress_topic& progress, copy_state& state, const copy_order& order) {
  moved_group moved{.name = group.name};
  const copy_mark mark = last_passed_mark(group.commits, progress, state);
  const client member(RD_KAFKA_CONSUMER, source.current_config().for_commits_of(group.name));
  if (const auto earlier = state.moved_groups.find(recorded_group(group.name));
      earlier != state.moved_groups.end()) {
    const offset_list now = first_commits(member.get(), order.target, order.count.value());
    moved.has_gone_on =
        std::ranges::min(now) >= 0 && (is_running(group) || now != earlier->second.ends);
    if (moved.has_gone_on && mark.records < earlier->second.records) {
      throw std::runtime_error(fmt::format(
          "group {} was moved earlier and has been started since, but its offsets on topic {} have "
          "now gone back. Stop it, delete its offsets on topic {}, and run the command again",
          quoted_key(group.name), order.source, order.target));
    }
    if (moved.has_gone_on) return moved;
  }
  offset_list from = state.origin;
  std::ranges::transform(from, group.commits, from.begin(), std::ranges::max);
  const std::uint64_t left = state.written.records - mark.records;
  moved.unread = std::min(left, count_records(source, ranges_from(from, state.passed), order));
  moved.repeats = left - moved.unread;
  commit_offsets(member, group.name, order.target, mark.ends);
  state.moved_groups[recorded_group(group.name)] = mark;
  return moved;
}

}  // namespace keyway
