#include "commands/repartition/copy_words.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string keys_are(std::uint64_t keys, bool is_estimate) {
  return (is_estimate ? "About " : "") + counted(keys, "key") + (keys == 1 ? " is" : " are");
}

std::string former_words(const key_counts& keys, const partitioner& today) {
  return fmt::format(
      "{} only on a former partition, to judge by {}. Such keys may have been deleted: compaction "
      "removes a tombstone after a while, and the old value then stays where it was. They are "
      "alive "
      "in the copy, so check them against your system of record.",
      keys_are(keys.only_on_former, keys.is_estimate), shown_spec(today.spec()));
}

void add_topic_cautions(const copy_subject& subject, std::vector<std::string>& all) {
  const auto& [order, source, plan, flags] = subject;
  if (plan.is_partitioner_a_guess) {
    all.push_back(fmt::format(
        "The source's records do not show a partitioner that suits the new topic, so keyway has "
        "chosen {}. The producers must use the same. To choose another, give --partitioner.",
        shown_spec(plan.partitioners.placer.spec())));
  }
  if (!plan.partitioners.placer.rules("spread").empty())
    all.emplace_back(
        "The copy does not apply spread rules. It keeps each such key on one partition.");
  if (const auto& names = plan.other_settings) {
    all.push_back(fmt::format(
        "Topic {} already exists. It gets the source's cleanup.policy, retention and timestamp "
        "settings, so that it keeps what the source keeps. Its other settings stay{}.",
        order.target,
        names->empty() ? "" : ", and these differ from the source's: " + listed(*names)));
  }
  if (plan.likelier_writer) {
    all.push_back("The source's records fit " + shown_spec(*plan.likelier_writer) +
                  " better than --from-partitioner, so the count of keys on former partitions may "
                  "be wrong.");
  }
  const setting_list& settings = source.settings.effective;
  if (const auto type = settings.find("message.timestamp.type");
      type != settings.end() && type->second == "LogAppendTime") {
    all.emplace_back(
        "The copied records keep their append times, but consumers see those as CreateTime.");
  }
  if (plan.retention_needed > 0) all.push_back(retention_words(subject));
  const auto tombstone_ms =
      static_cast<double>(number_setting(source.settings, "delete.retention.ms"));
  if (source.settings.is_compacted() && 2000 * plan.seconds > tombstone_ms) {
    all.emplace_back(
        "The copy may take longer than the source's delete.retention.ms. It then stops, because "
        "it could miss a tombstone. Raise that setting first.");
  }
}

void add_reader_cautions(const copy_subject& subject, std::vector<std::string>& all) {
  const auto& [order, source, plan, flags] = subject;
  std::vector<std::string> unmoved;
  for (const reading_group& group : plan.groups) {
    if (!group.is_moved) unmoved.push_back(group.name);
  }
  if (!unmoved.empty()) {
    all.push_back(fmt::format(
        "--group does not name these groups, so they get no offsets on {}: {}. With "
        "auto.offset.reset=latest they would skip records there, and with earliest they would read "
        "all again.",
        order.target, some_of(unmoved)));
  }
  for (const streams_application& each : plan.conditions.streams) {
    all.push_back(fmt::format(
        "The Kafka Streams application {} uses the topic. Its state is laid out by the old "
        "partitions, so it must be rebuilt (docs/choosing.md).",
        shown_key(each.group)));
  }
  if (!plan.conditions.share_groups.empty()) {
    all.push_back("keyway cannot move the share group " + some_of(plan.conditions.share_groups) +
                  ". Let it catch up before it changes topic.");
  }
  for (const std::string& cause : plan.conditions.unanswered)
    all.push_back("A check of the topic's readers failed: " + cause + '.');
  if (!plan.conditions.unknown_groups.empty()) {
    all.push_back("keyway cannot tell whether these groups read the topic: " +
                  some_of(plan.conditions.unknown_groups) + '.');
  }
}

std::vector<std::string> key_notes(const copy_subject& subject, const finished_copy& done) {
  const key_counts& keys = done.state.keys;
  std::vector<std::string> notes;
  if (keys.split > 0) {
    std::string text =
        keys_are(keys.split, keys.is_estimate) + " on several partitions of the source.";
    if (keys.split > keys.ordered_by_time)
      text += " A growth's barrier ordered " + grouped(keys.split - keys.ordered_by_time) + '.';
    if (keys.ordered_by_time > 0) {
      text += " Timestamps ordered " + grouped(keys.ordered_by_time) +
              ", so that order is only as good as the producers' timestamps.";
    }
    notes.push_back(text);
  }
  if (keys.is_estimate) {
    notes.emplace_back(
        "The source has too many keys to follow them all. So the counts of keys are estimates, and "
        "the order across partitions was confirmed only for a random share of the keys.");
  }
  if (keys.ordered_by_time > 0 && !subject.source.unread_growths.empty()) {
    notes.push_back("No recorded barrier was used, because the state topic could not be read: " +
                    subject.source.unread_growths + '.');
  }
  if (!subject.source.settings.is_compacted() || keys.only_on_former == 0) return notes;
  notes.push_back(
      done.partitioners.today
          ? former_words(keys, *done.partitioners.today)
          : "keyway could not identify the source's partitioner, so it cannot count the keys that "
            "are only on a former partition. Such keys may have been deleted.");
  return notes;
}

std::string late_words(const copy_state& state, const source_facts& source) {
  return fmt::format(
      "{}{} came after a record that has the same key, another source partition and a timestamp "
      "up to {} ms later. The source's partitions are too far from the order of time to merge them "
      "exactly.{}",
      state.keys.is_estimate ? "At least " : "", counted(state.late.count, "record"),
      grouped(static_cast<std::uint64_t>(state.late.most_ms)),
      source.settings.is_compacted() ? " Such a key may now end with a stale value." : "");
}

std::string left_behind_words(const copy_subject& subject, const finished_copy& done) {
  std::vector<std::string> places;
  places.reserve(done.left_behind.size());
  for (const offset_range& range : done.left_behind)
    places.push_back(fmt::format("partition {} from offset {}", range.partition, range.begin));
  const offset_range& first = done.left_behind.front();
  return fmt::format(
      "Topic {0} has had {1} since the copy was finished. Topic {2} is already in use, so keyway "
      "cannot add them in order. Stop the producers that still use the old topic. The records are "
      "in {3}. This prints the first partition's: keyway scan{4} -t {0} --partition {5} --from {6}",
      subject.order.source, counted(done.records_left_behind, "more record"), subject.order.target,
      listed(places), subject.cluster_flags, first.partition, first.begin);
}

}  // namespace

std::string retention_words(const copy_subject& subject) {
  return fmt::format(
      "The copy cannot start, because retention.bytes applies to each partition, and would delete "
      "the oldest records of the larger new partitions. Raise it to {} on topic {} first.",
      subject.plan.retention_needed, subject.order.source);
}

std::vector<std::string> copy_cautions(const copy_subject& subject) {
  std::vector<std::string> all{
      "The copy cannot keep offsets, the order between different keys, or the bounds of "
      "transactions. It leaves out aborted records. ACLs, quotas and schema registry subjects are "
      "not copied."};
  add_topic_cautions(subject, all);
  add_reader_cautions(subject, all);
  return all;
}

std::vector<std::string> copy_steps(const copy_subject& subject) {
  const auto& [order, source, plan, flags] = subject;
  const std::string stop = order.groups.empty() ? "You stop the producers."
                                                : "You stop the producers, and then the groups.";
  std::vector<std::string> steps;
  if (!order.follows)
    steps.push_back(stop + " With --follow, that can wait until the copy has caught up.");
  steps.push_back(fmt::format(
      "keyway {} {}, with retention and compaction off, and copies the records. It keeps its "
      "progress in topic {}.",
      plan.other_settings || plan.earlier_records > 0 ? "uses" : "creates", order.target,
      order.progress_topic));
  if (order.follows) steps.push_back("keyway says that it has caught up. " + stop);
  steps.push_back(fmt::format("keyway reads the copy back, checks it, and applies the settings{}.",
                              order.groups.empty() ? "" : " and the groups' offsets"));
  steps.push_back(fmt::format("You start the consumers and the producers on {}.", order.target));
  return steps;
}

std::vector<std::string> outcome_problems(const copy_subject& subject, const finished_copy& done) {
  std::vector<std::string> problems;
  if (done.records_left_behind > 0) problems.push_back(left_behind_words(subject, done));
  if (done.is_order_in_doubt) {
    problems.push_back(late_words(done.state, subject.source) +
                       " Decide whether your consumers can bear that.");
  }
  return problems;
}

std::vector<std::string> outcome_notes(const copy_subject& subject, const finished_copy& done) {
  const copy_state& state = done.state;
  std::vector<std::string> notes = key_notes(subject, done);
  if (state.late.count > 0 && !done.is_order_in_doubt)
    notes.push_back(late_words(state, subject.source));
  notes.push_back(
      state.aborted_records == 0
          ? "The copy has no aborted records, so consumers see the same at either isolation level."
          : fmt::format("Interrupted runs left {} in the copy. Consumers must set "
                        "isolation.level=read_committed, or they also see those. Java's default is "
                        "read_uncommitted.",
                        counted(state.aborted_records, "aborted record")));
  return notes;
}

}  // namespace keyway
