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
      "a producer {}. Past the barrier, the topic has {} of {} that belong on other partitions, "
      "such as {}.{} Those keys may be out of order. Find that producer, and give it "
      "the growth's config",
      late.on_old_count == late.records
          ? fmt::format("is still on the old count of {}", growth.from)
          : "uses another partitioner, or other options",
      counted(late.records, "record"), counted(late.keys, "key"), listed(keys),
      late.when.is_known() ? " The last was written at " + utc_text(late.when.last) + '.' : "");
}

std::string other_count_words(std::int32_t count, const growth_state& growth) {
  const bool has_shrunk = count < (growth.phase >= growth_phase::added ? growth.to : growth.from);
  return fmt::format("the topic has {} partitions, but this growth is to {}. {}{}", count,
                     growth.to,
                     has_shrunk ? "The topic was deleted and recreated"
                                : "Another tool has added partitions, so keys may be out of order",
                     growth.is_under_way() && !has_shrunk
                         ? fmt::format(". To finish the growth, run --execute with --to {}", count)
                         : "");
}

std::string early_reader_words(const group_progress& group, const growth_terms& growth) {
  const keys_at_risk risk = group.read_early.value_or(keys_at_risk());
  return fmt::format(
      "group {} read the new partitions too early, before it had finished the old partitions. {}{} "
      "may have been reordered. {}If the group does not need order, add --ignore-group {}",
      quoted_key(group.name), risk.is_whole ? "" : "At least ", counted(risk.keys, "key"),
      growth.drains() ? "" : "Give each member of the group a gate (docs/gates.md). ",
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
      "no member of group {} owns {} with records to read. The group's client has not noticed the "
      "new partitions. {}",
      quoted_key(group.name), counted(group.unowned.size(), "partition"),
      uncommitted.empty()
          ? "Restart the group's members"
          : "If the group has a gate or auto.offset.reset=earliest, restart its members. Otherwise "
            "a restart would skip those records, so stop every member, run " +
                rewind_command(topic, group, uncommitted) + ", and start them again");
}

std::string may_skip_words(const std::string& topic, const group_progress& group) {
  return fmt::format(
      "group {} is stopped, and has no committed offset on {}. If it has no gate and uses "
      "auto.offset.reset=latest, it will skip the records that arrive there before it starts. To "
      "prevent that, run {}",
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
                 "the topic was deleted and recreated after this growth began. The growth's record "
                 "can still keep gates closed, so end the growth with ") +
             (growth.state.is_under_way() && status.count <= growth.state.from ? "--abort"
                                                                               : "--release");
    case problem_kind::missed_time:
      return "the deadline for adding the partitions has passed. Run --execute with a later "
             "--hold-until and deploy the new config, or end the growth with --abort";
    case problem_kind::stragglers:
      return straggler_words(status.late.value_or(stragglers()), growth.state);
    case problem_kind::no_hold:
      return fmt::format(
          "{} reached the new partitions before the changeover, so a producer has no hold or its "
          "clock is fast. Keys that other producers also write may be out of order",
          counted(static_cast<std::uint64_t>(growth.early_records.value_or(0)), "record"));
    case problem_kind::added_late:
      return fmt::format(
          "grow first saw the new partitions at {}, which may be too late for all producers to "
          "change over together. The seal is delayed to allow for that, so only keys that several "
          "producers write may be out of order",
          utc_text(growth.added_at.value_or(0)));
    case problem_kind::not_drained:
      return "the topic was not drained, or more records arrived after the drain. Keys may be out "
             "of order";
    case problem_kind::compacted:
      return growth.state.phase < growth_phase::added
                 ? "the topic is compacted now, which stops the growth. Change cleanup.policy "
                   "back, or end the growth with --abort"
                 : "the topic is compacted, and its old partitions still have records from before "
                   "the growth. A consumer that reads from the start can get stale values and "
                   "deleted keys";
    case problem_kind::below_min_insync:
      return fmt::format(
          "partition {} is below min.insync.replicas, so the growth cannot continue. Bring the "
          "partition's replicas back",
          status.below_min_in_sync.front());
    case problem_kind::unreplicated_barrier:
      return "the barrier may be too low if a producer uses acks=0 or acks=1, and keys may then be "
             "out of order. At the seal, a partition was below min.insync.replicas, or keyway "
             "could not check that. With this login, keyway also could not read the leaders' log "
             "end offsets";
    case problem_kind::unreachable_barrier:
      return "the barrier is past the end of a partition, so the topic was recreated or has lost "
             "records. The gates stay closed until that partition reaches the barrier again. To "
             "open them now, use --release";
    case problem_kind::unchecked:
      return "compaction and the in-sync replicas were not checked: " + status.unanswered.front();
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
    return text + " You can remove the hold from the producers' config, but keep the other lines.";
  const bool is_any_stopped = std::ranges::any_of(status.groups, [](const group_progress& group) {
    return group.is_stopped() && !group.is_ignored && !group.unstarted.empty();
  });
  return text +
         (is_any_stopped
              ? " Follow the advice below for the stopped groups. Then start the producers again."
              : " Start the producers again.") +
         (growth.base ? " Each must first have the config that grow printed." : "");
}

std::string phase_words(const growth_status& status, const growth_terms& growth) {
  const std::string changeover =
      growth.drains()
          ? ""
          : " Producers change over at " + utc_text(growth.hold_until.value_or(0), true) + '.';
  if (status.is_recreated) return "The topic has since been deleted and recreated.";
  switch (growth.state.phase) {
    case growth_phase::pending:
    case growth_phase::adding:
      if (status.count != growth.state.from)
        return fmt::format("If grow is not running, run it again with --execute --to {}.",
                           status.count);
      if (status.has_missed_its_time()) return "No partition was added in time.";
      return "The partitions have not been added yet." +
             (growth.drains() ? ""
                              : " The deadline for that is " + utc_text(growth.add_by()) + '.') +
             changeover + " If grow is not running, run it again with --execute.";
    case growth_phase::added:
      return std::string("The new partitions exist") +
             (growth.drains() ? "." : ", and gates keep them paused.") + changeover +
             " If grow is not running, run it again with --execute" +
             (growth.drains() ? "." : ". The seal is due at " + utc_text(growth.seal_at()) + '.');
    case growth_phase::sealed:
      return sealed_words(status, growth);
    case growth_phase::aborted:
      return growth.is_external
                 ? "Make sure that your tool does not add the partitions now."
                 : "No partition was added. You can remove any hold from the producers' config.";
    default:
      return "The gates are open, whatever the groups have committed.";
  }
}

std::string forced_words(const growth_terms& growth) {
  if (growth.forced_risks.empty()) return "";
  return " --force overrode these risks, and keyway does not check whether they did harm: " +
         listed(growth.forced_names()) + '.';
}

std::string progress_words(const group_progress& group, const growth_state& state) {
  std::vector<std::string> parts;
  if (group.read_early) parts.emplace_back("read the new partitions too early");
  if (!group.unowned.empty())
    parts.push_back("has no owner for " + counted(group.unowned.size(), "partition"));
  if (group.has_unstarted_records && group.total() == 0 && group.unowned.empty())
    parts.push_back("has no commit on " + counted(group.unstarted.size(), "new partition"));
  if (group.total() > 0) {
    parts.push_back(
        fmt::format("is furthest behind on partition {}",
                    std::ranges::max_element(group.offsets_to_go) - group.offsets_to_go.begin()));
  } else if (parts.empty()) {
    parts.emplace_back(state.barrier.empty() ? "has caught up" : "has reached the barrier");
  }
  return fmt::format("{}{}", fmt::join(parts, "; "), group.is_ignored ? " (ignored)" : "");
}

std::string progress_text(const growth_status& status, const growth_terms& growth) {
  const growth_state& state = growth.state;
  table rows("lrrl");
  rows.add(
      {"group", "members", state.barrier.empty() ? "lag" : "offsets to the barrier", "progress"});
  for (const group_progress& group : status.groups) {
    rows.add({shown_key(group.name), group.members ? grouped(*group.members) : "?",
              grouped(group.total()), progress_words(group, state)});
  }
  std::string text = status.groups.empty() ? "" : '\n' + rows.text();
  if (!status.groups.empty() && state.phase == growth_phase::sealed && !growth.drains()) {
    text += paragraph(
        "A group's gates open when it reaches the barrier. This table is based on committed "
        "offsets, so it can miss a group that has no gate. If such a group started to read the new "
        "partitions just after the seal, its offsets show that only until it catches up.");
  }
  for (const group_progress& group : status.groups) {
    // After a drain, such a group is listed as a problem instead once those partitions have
    // records.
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
  if (!status.growth) return text + "No growth is recorded for it in " + status.state_topic + ".\n";
  const growth_terms& growth = *status.growth;
  const std::size_t problems = status.problems().size();
  text = paragraph(fmt::format(
      "{}Its growth from {} to {} is {}{}{}. {}{}", text, growth.state.from, growth.state.to,
      growth.state.phase == growth_phase::adding || growth.state.phase == growth_phase::added
          ? "in the phase "
          : "",
      growth.state.phase_name(), problems == 0 ? "" : ", with " + counted(problems, "problem"),
      phase_words(status, growth), forced_words(growth)));
  text += progress_text(status, growth);
  if (!status.late && growth.state.phase == growth_phase::sealed && !status.is_recreated) {
    text += '\n' + paragraph(
                       "Producers were not checked. That check needs the growth's --partitioner, "
                       "or --balance if it had a fit. The topic must also still have the growth's "
                       "partition count.");
  } else if (status.late && status.late->checked_records == 0) {
    text +=
        "\nThe topic has no record past the barrier yet, so the producers could not be "
        "checked.\nRun --status later, with --partitioner.\n";
  } else if (status.late && status.late->records == 0) {
    text += fmt::format(
        "\nkeyway checked {} past the barrier, and found no key on a wrong partition.\n",
        counted(status.late->checked_records, "record"));
  }
  return text;
}

}  // namespace keyway
