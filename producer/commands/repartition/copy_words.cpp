#include "commands/repartition/copy_words.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string keys_are(std::uint64_t keys, bool is_estimate) {
  return (is_estimate ? "About " : "") + counted(keys, "key") + (keys == 1 ? " is" : " are");
}

std::string former_words(const std::string& keys, const copy_partitioners& partitioners) {
  return fmt::format(
      "{} only on a partition where {} no longer puts them. They may have been deleted: "
      "compaction removes a tombstone after a while, and the old value then stays on its former "
      "partition. The copy has such keys as live keys, so check them against your system of "
      "record.",
      keys, partitioners.today ? shown_spec(partitioners.today->spec()) : "");
}

void add_topic_cautions(const copy_subject& subject, std::vector<std::string>& all) {
  const auto& [order, source, plan] = subject;
  if (plan.is_partitioner_a_guess) {
    all.push_back(fmt::format(
        "The source's records do not show a partitioner that suits the new topic, so keyway has "
        "chosen {}. The producers must use the same. To choose another, give --partitioner.",
        shown_spec(plan.partitioners.placer.spec())));
  }
  if (!plan.partitioners.placer.rules("spread").empty())
    all.emplace_back(
        "The copy does not apply spread rules. It keeps each such key on one partition.");
  if (const auto& names = plan.other_settings; names && !names->empty()) {
    all.push_back(
        fmt::format("Topic {} already exists, so it keeps its own settings. These differ from the "
                    "source's: {}.",
                    order.target, listed(*names)));
  }
  const setting_list& settings = source.settings.effective;
  if (const auto type = settings.find("message.timestamp.type");
      type != settings.end() && type->second == "LogAppendTime") {
    all.emplace_back(
        "The copied records keep their append times, but consumers see those as CreateTime.");
  }
  if (number_setting(source.settings, "retention.bytes") >= 0) {
    all.push_back(fmt::format(
        "retention.bytes applies to each partition. If a new partition is larger than that, Kafka "
        "deletes its oldest records once the copy is finished.{}",
        order.count < plan.written.count
            ? " With fewer partitions this is likely, so raise the setting on the source first."
            : ""));
  }
  const auto tombstone_ms =
      static_cast<double>(number_setting(source.settings, "delete.retention.ms"));
  if (is_compacted(source.settings) && 2000 * plan.seconds > tombstone_ms) {
    all.emplace_back(
        "The copy may take longer than the source's delete.retention.ms. It then stops, because "
        "it could miss a tombstone. Raise that setting first.");
  }
}

void add_reader_cautions(const copy_subject& subject, std::vector<std::string>& all) {
  const auto& [order, source, plan] = subject;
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
    const std::uint64_t by_barrier = keys.split - keys.ordered_by_time;
    notes.push_back(fmt::format(
        "{} on several partitions of the source. A growth's barrier gave the order of {}, and "
        "timestamps gave the order of {}.{}",
        keys_are(keys.split, keys.is_estimate), by_barrier == 0 ? "none" : grouped(by_barrier),
        keys.ordered_by_time == 0 ? "none" : grouped(keys.ordered_by_time),
        keys.ordered_by_time == 0 ? ""
                                  : " That order is only as good as the producers' timestamps."));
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
  if (!is_compacted(subject.source.settings) || keys.only_on_former == 0) return notes;
  notes.push_back(
      done.partitioners.today
          ? former_words(keys_are(keys.only_on_former, keys.is_estimate), done.partitioners)
          : "keyway could not identify the source's partitioner, so it cannot count the keys that "
            "are only on a former partition. Such keys may have been deleted.");
  return notes;
}

}  // namespace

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
  const auto& [order, source, plan] = subject;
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

bool is_order_in_doubt(const copy_state& state, const source_facts& source) {
  // Producers' clocks and batches blur the order of time by about this much anyway.
  constexpr std::int64_t blur_ms = 1000;
  return state.late.count > 0 && (state.late.most_ms > blur_ms || is_compacted(source.settings));
}

std::string late_words(const copy_state& state, const source_facts& source) {
  return fmt::format(
      "{}{} came after a record that has the same key, another source partition and a timestamp "
      "up to {} ms later. The source's partitions are too far from the order of time to merge them "
      "exactly.{}",
      state.keys.is_estimate ? "At least " : "", counted(state.late.count, "record"),
      grouped(static_cast<std::uint64_t>(state.late.most_ms)),
      is_compacted(source.settings) ? " Such a key may now end with a stale value." : "");
}

std::vector<std::string> outcome_notes(const copy_subject& subject, const finished_copy& done) {
  const copy_state& state = done.state;
  std::vector<std::string> notes = key_notes(subject, done);
  if (state.late.count > 0 && !is_order_in_doubt(state, subject.source))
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
