#include "commands/grow/status_words.hpp"

#include <fmt/format.h>

#include "base/calendar.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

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

std::string other_count_words(std::int32_t count, const growth_state& growth) {
  const bool has_shrunk = count < (growth.phase >= growth_phase::added ? growth.to : growth.from);
  return fmt::format(
      "the topic has {} partitions, and not the {} of this growth, so {}{}", count, growth.to,
      has_shrunk ? "it was made anew" : "another tool has added some. Keys may be out of order",
      growth.is_under_way() && !has_shrunk
          ? fmt::format(". To finish it, run --execute with --to {}", count)
          : "");
}

std::string early_reader_words(const group_progress& group, const growth_terms& growth) {
  const keys_at_risk risk = group.read_early.value_or(keys_at_risk());
  return fmt::format(
      "group {} has read past the gate: it took records from the new partitions before it was "
      "through the old ones. {}{} may have been reordered. {}If it needs no order, add "
      "--ignore-group {}",
      quoted_key(group.name), risk.is_whole ? "" : "At least ", counted(risk.keys, "key"),
      growth.drains() ? "" : "Give each of its members the gate (docs/gates.md). ",
      shell_word(group.name));
}

// Kafka's tool refuses to do this for a group that has members.
std::string rewind_command(const std::string& topic, const group_progress& group,
                           const std::vector<std::int32_t>& partitions) {
  return fmt::format(
      "kafka-consumer-groups.sh with --group {} --topic {}:{} --reset-offsets --to-earliest "
      "--execute",
      shell_word(group.name), topic, fmt::join(partitions, ","));
}

std::string unowned_words(const std::string& topic, const group_progress& group) {
  std::vector<std::int32_t> uncommitted;
  std::ranges::set_intersection(group.unowned, group.unstarted, std::back_inserter(uncommitted));
  return fmt::format(
      "no member of group {} owns {} with records to read, so its client has not noticed the "
      "growth. {}",
      quoted_key(group.name), counted(group.unowned.size(), "partition"),
      uncommitted.empty()
          ? "Restart its members"
          : "If it has the gate or auto.offset.reset=earliest, restart its members. If not, a "
            "restart would skip those "
            "records: stop every member, run " +
                rewind_command(topic, group, uncommitted) + ", and start them again");
}

std::string may_skip_words(const std::string& topic, const group_progress& group) {
  return fmt::format(
      "group {} is stopped, and has no commit on {}. Without the gate, and under "
      "auto.offset.reset=latest, it will skip what reaches "
      "them before it starts. To prevent that, run {}",
      quoted_key(group.name), counted(group.unstarted.size(), "new partition"),
      rewind_command(topic, group, group.unstarted));
}

std::string words_for(const growth_problem& problem, const growth_status& status,
                      const growth_terms& growth) {
  switch (problem.kind) {
    case problem_kind::other_count:
      return other_count_words(status.count, growth.state);
    case problem_kind::recreated:
      return std::string(
                 "the topic was deleted and made anew since this growth, whose record can still "
                 "keep gates shut: end it with ") +
             (growth.state.is_under_way() && status.count <= growth.state.from ? "--abort"
                                                                               : "--release");
    case problem_kind::missed_time:
      return "the time to add the partitions has passed: run --execute with a later --hold-until, "
             "and deploy that, or --abort";
    case problem_kind::stragglers:
      return straggler_words(status.late.value_or(stragglers()), growth.state);
    case problem_kind::no_hold:
      return fmt::format(
          "a producer has no hold, or a fast clock: {} reached the new partitions before the "
          "hold's end. Keys that it shares with other producers may be out of order",
          counted(static_cast<std::uint64_t>(growth.early_records.value_or(0)), "record"));
    case problem_kind::added_late:
      return fmt::format(
          "the partitions were not seen until {}, perhaps too late for all producers to change "
          "over together. The barrier waited for them, so only keys with several producers may be "
          "out of order",
          utc_text(growth.added_at.value_or(0)));
    case problem_kind::not_drained:
      return "the topic was not drained, or records arrived after it was. Their keys may be out "
             "of order";
    case problem_kind::compacted:
      return growth.state.phase < growth_phase::added
                 ? "the topic is compacted now, which stops the growth: change cleanup.policy "
                   "back, or --abort"
                 : "the topic is compacted, and its old partitions still have records from before "
                   "the growth. A consumer that reads from the start can get stale values and "
                   "deleted keys";
    case problem_kind::below_min_insync:
      return fmt::format(
          "partition {} is below min.insync.replicas, so the growth cannot go on: bring its "
          "replicas back",
          status.below_min_in_sync.front());
    case problem_kind::unreplicated_barrier:
      return "a partition was below min.insync.replicas at the seal, and with that login keyway "
             "could not see the leaders' log ends. If a producer has acks=0 or acks=1, the barrier "
             "may be too low, and keys may be out of order";
    case problem_kind::unreachable_barrier:
      return "the barrier is past the end of a partition, so the topic was recreated or has lost "
             "records. Gates wait until that partition is as long again; --release opens them";
    case problem_kind::groups_unseen:
      return status.groups_gap.value_or("") + "; run --status again";
    case problem_kind::read_early:
      return early_reader_words(*problem.group, growth);
    case problem_kind::unowned_partitions:
      return unowned_words(status.topic, *problem.group);
    case problem_kind::may_skip:
      return may_skip_words(status.topic, *problem.group);
  }
  return {};
}

std::string sealed_words(const growth_status& status, const growth_terms& growth) {
  std::string text = "The barrier was set at " + utc_text(growth.sealed_at.value_or(0)) + '.';
  if (!status.problems().empty()) return text;
  if (!growth.drains())
    return text +
           " Producers no longer need the hold's line, but must keep the rest of the config.";
  const bool is_any_stopped = std::ranges::any_of(status.groups, [](const group_progress& group) {
    return group.is_stopped() && !group.is_ignored && !group.unstarted.empty();
  });
  return text + (is_any_stopped
                     ? " See to the stopped groups below. Then start the producers again."
                     : " Start the producers again.");
}

std::string phase_words(const growth_status& status, const growth_terms& growth) {
  const std::string changeover =
      growth.drains()
          ? ""
          : " Producers change over at " + utc_text(growth.hold_until.value_or(0), true) + '.';
  if (status.is_recreated) return "The topic has been deleted and made anew since.";
  switch (growth.state.phase) {
    case growth_phase::pending:
    case growth_phase::adding:
      if (status.count != growth.state.from)
        return fmt::format("Unless grow is running, run it again with --execute --to {}.",
                           status.count);
      if (status.has_missed_its_time()) return "No partition was added in time.";
      return "The partitions are yet to be added" +
             (growth.drains() ? "." : ", before " + utc_text(growth.add_by()) + '.') + changeover +
             " Unless grow is running, run it again with --execute.";
    case growth_phase::added:
      return std::string("The partitions are there") +
             (growth.drains() ? "." : ", and gates keep them shut.") + changeover +
             " Unless grow is running, run it again with --execute" +
             (growth.drains() ? "." : ", to seal at " + utc_text(growth.seal_at()) + '.');
    case growth_phase::sealed:
      return sealed_words(status, growth);
    case growth_phase::aborted:
      return growth.is_external ? "Make sure that your tool does not add the partitions now."
                                : "No partition was added. Any hold may be removed.";
    default:
      return "Its gates are open, whatever the groups have committed.";
  }
}

std::string forced_words(const growth_terms& growth) {
  std::vector<std::string> kinds;
  kinds.reserve(growth.forced_risks.size());
  for (const risk_kind kind : growth.forced_risks) kinds.emplace_back(growth_risk{kind}.name());
  if (kinds.empty()) return "";
  return " It was forced past these risks, whose harm keyway does not check: " + listed(kinds) +
         '.';
}

std::string progress_words(const group_progress& group, const growth_state& state) {
  std::vector<std::string> parts;
  if (group.read_early) parts.emplace_back("read past the gate");
  if (!group.unowned.empty())
    parts.push_back("has no owner for " + counted(group.unowned.size(), "partition"));
  if (group.has_unstarted_records && group.total() == 0 && group.unowned.empty())
    parts.push_back("has no commit on " + counted(group.unstarted.size(), "new partition"));
  if (group.total() > 0) {
    parts.push_back(
        fmt::format("is most behind on partition {}",
                    std::ranges::max_element(group.offsets_to_go) - group.offsets_to_go.begin()));
  } else if (parts.empty()) {
    parts.emplace_back(state.barrier.empty() ? "is at the end" : "has reached the barrier");
  }
  return fmt::format("{}{}", fmt::join(parts, "; "), group.is_ignored ? " (ignored)" : "");
}

std::string progress_text(const growth_status& status, const growth_terms& growth) {
  const growth_state& state = growth.state;
  table rows("lrrl");
  rows.add({"group", "members", state.barrier.empty() ? "to the end" : "to the barrier",
            "what it has done"});
  for (const group_progress& group : status.groups) {
    rows.add({shown_key(group.name), group.members ? grouped(*group.members) : "?",
              grouped(group.total()), progress_words(group, state)});
  }
  std::string text = status.groups.empty() ? "" : '\n' + rows.text();
  if (!status.groups.empty() && state.phase == growth_phase::sealed && !growth.drains()) {
    text += paragraph(
        "Gates open once their group has reached the barrier. This goes by commits, so it misses "
        "a group without the gate that ran ahead after the seal and has caught up since.");
  }
  for (const group_progress& group : status.groups) {
    // After a drain with records there, it is among the problems.
    if (group.is_stopped() && !group.is_ignored && !group.unstarted.empty() &&
        group.has_unstarted_records != growth.drains())
      text += '\n' + paragraph("The " + may_skip_words(status.topic, group) + '.');
  }
  if (!status.share_groups.empty()) {
    text += '\n' + paragraph(printable("keyway does not follow the progress of share groups: " +
                                       listed(status.share_groups) + '.'));
  }
  return text;
}

}  // namespace

std::vector<std::string> problem_words(const growth_status& status) {
  std::vector<std::string> sentences;
  if (!status.growth) return sentences;
  for (const growth_problem& problem : status.problems())
    sentences.push_back(words_for(problem, status, *status.growth));
  return sentences;
}

std::string growth_status_text(const growth_status& status) {
  std::string text = fmt::format("Topic {} has {}. ", status.topic,
                                 counted(static_cast<std::uint64_t>(status.count), "partition"));
  if (!status.growth) return text + "No growth of it is on record.\n";
  const growth_terms& growth = *status.growth;
  const std::size_t problems = status.problems().size();
  text = paragraph(fmt::format(
      "{}Its growth from {} to {} is {}{}{}. {}{}", text, growth.state.from, growth.state.to,
      growth.state.phase == growth_phase::adding ? "in the phase " : "", growth.state.phase_name(),
      problems == 0 ? "" : ", with " + counted(problems, "problem"), phase_words(status, growth),
      forced_words(growth)));
  text += progress_text(status, growth);
  if (!status.late && growth.state.phase == growth_phase::sealed && !status.is_recreated) {
    text += '\n' + paragraph(
                       "Producers were not checked. That takes the --partitioner and the count of "
                       "the growth.");
  } else if (status.late && status.late->checked_records == 0) {
    text += "\nNo record has passed the barrier yet: look for stragglers later, with --status.\n";
  } else if (status.late && status.late->records == 0) {
    text += fmt::format("\nNo misplaced key is among the {} past the barrier.\n",
                        counted(status.late->checked_records, "record"));
  }
  return text;
}

}  // namespace keyway
