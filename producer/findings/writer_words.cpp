#include "findings/writer_words.hpp"

#include <fmt/core.h>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "findings/audit_words.hpp"

namespace keyway {
namespace {

std::string split_words(const live_finding& finding, const audit_result& written) {
  if (finding.split_keys == 0) return "";
  return fmt::format(
      " {} of {} {} on several partitions, so their records have no guaranteed order.",
      grouped(finding.split_keys), counted(written.distinct_keys, "key"),
      finding.split_keys == 1 ? "is" : "are");
}

finding_words stale_count_words(const live_finding& finding, const audit_result& written) {
  const topic_writer& writer = written.writers.at(finding.writer.value_or(0));
  const bool is_alone = written.writers.size() == 1;
  return {
      .headline = fmt::format("{} only {} of the {} partitions.",
                              is_alone ? "the producers use" : "a producer still uses",
                              writer.count.value(), written.count.value()),
      .detail = fmt::format("{} places {} as if the topic did not have {}.{}{}",
                            shown_spec(writer.source.spec()), counted(finding.records, "record"),
                            partitions_words(finding.partitions), split_words(finding, written),
                            is_alone ? " A hold looks the same, and so does a topic that has "
                                       "received no record since it grew."
                                     : ""),
      .next =
          "Look for a fixed partition count or an old hold in the producers' config. Restart any "
          "producer that does not refresh its metadata. Keys will then move, so let the consumers "
          "catch up first."};
}

finding_words split_keys_words(const live_finding& finding, const audit_result& written) {
  if (finding.writer) {
    return {.headline = "the producers ignore keys, so keys are split over partitions.",
            .detail = "They write to the partitions in turn, as kafka-go does by default." +
                      split_words(finding, written),
            .next =
                "If order by key matters, give the producers a partitioner that hashes keys. If it "
                "does not, plan again with --partitioner round-robin."};
  }
  if (written.keys_split_by_json() > written.keys_split_by_schema()) {
    return {.headline =
                "keys are split over partitions, because their JSON is written in several ways.",
            .detail = "The order of a key's members, and its spacing, are hashed too." +
                      split_words(finding, written),
            .next = "Make all the producers write the key in the same way."};
  }
  return {.headline = "keys are split over partitions, because they have several schema ids.",
          .detail = "The schema id is hashed with the key." + split_words(finding, written),
          .next = "Keep producers on one schema id for the key."};
}

finding_words switch_words(const live_finding& finding, const audit_result& written) {
  const topic_writer& earlier = written.writers.at(finding.writer.value_or(0));
  const topic_writer& later = written.writers.at(earlier.successor.value_or(0));
  return {
      .headline =
          fmt::format("producers switched from {} to {}, at {}.", shown_spec(earlier.source.spec()),
                      shown_spec(later.source.spec()), utc_text(later.when.first)),
      .detail = fmt::format(
          "The switch moved {}. A moved key kept its order only if the consumers had caught up.",
          counted(finding.split_keys, "key")),
      .next = fmt::format("Make sure that no producer with {} will write again.",
                          shown_spec(earlier.source.spec()))};
}

// Returns a sentence to add to the headline if the finding's writer may not be writing now.
std::string doubt_words(const live_finding& finding, const audit_result& written) {
  const auto quiet = [](const std::string& name, std::int64_t until) {
    return fmt::format(
        " The {} has been quiet since {}. It ran at the same time as the current writer, so it may "
        "come back.",
        name, utc_text(until));
  };
  if (!finding.writer && finding.cause != trouble::mixed_writers)
    return written.unexplained_is_quiet ? quiet("unknown writer", written.unexplained.when.last)
                                        : "";
  for (std::size_t at = 0; at < written.writers.size(); ++at) {
    const topic_writer& each = written.writers[at];
    if (finding.writer.value_or(at) != at) continue;
    if (each.is_quiet) return quiet(shown_spec(each.source.spec()) + " writer", each.active_until);
    if (each.may_be_switching) return " It is too soon to tell a switch from a second writer.";
  }
  return "";
}

finding_words placement_words(const live_finding& finding, const live_evidence& live) {
  const audit_result& written = live.current.written;
  const std::string misplaced =
      fmt::format("{} of {}", grouped(finding.records),
                  counted(written.records - written.keyless.records, "keyed record"));
  switch (finding.cause) {
    case trouble::named_partitions:
      return {.headline = "a producer sets its partitions explicitly.",
              .detail = fmt::format("No known hash explains {}. They are all on {}, although the "
                                    "topic has {} partitions.{}",
                                    misplaced, partitions_words(finding.partitions),
                                    written.count.value(), split_words(finding, written)),
              .next =
                  "Find the producer that sets its own partition or partition count, and let its "
                  "partitioner choose instead. Keys will then move, so let the consumers catch up "
                  "first."};
    case trouble::mixed_writers:
      return {.headline = "the producers disagree on where keys go.",
              .detail = "Records were placed by " + writers_in_brief(written) + '.' +
                        split_words(finding, written),
              .next =
                  "Give all producers the same partitioner. keyway grow --drain keeps the order "
                  "while you do, and keyway repartition also brings each key's old records "
                  "together. If the other producers have stopped "
                  "for good, give keyway plan a later --since."};
    case trouble::unknown_writer:
      return {.headline = "an unknown partitioner places keys.",
              .detail = fmt::format("No known partitioner explains {}, so keyway cannot tell where "
                                    "their keys would go after a growth.{}",
                                    misplaced, split_words(finding, written)),
              .next = "Find out what the producers use, and give it as --partitioner."};
    case trouble::stale_count:
      return stale_count_words(finding, written);
    case trouble::split_keys:
      return split_keys_words(finding, written);
    case trouble::switched_writer:
      return switch_words(finding, live.whole.written);
    default:
      return uneven_keyless_words(live.topic, finding.may_be_sticky);
  }
}

}  // namespace

finding_words uneven_keyless_words(const live_topic& topic, bool may_be_sticky) {
  std::uint64_t keyless = 0;
  std::size_t busiest = 0;
  std::vector<std::int32_t> missed;
  const auto records_on = [&](std::size_t at) { return topic.partitions[at].keyless.records; };
  for (std::size_t at = 0; at < topic.partitions.size(); ++at) {
    keyless += records_on(at);
    if (records_on(at) > records_on(busiest)) busiest = at;
    if (records_on(at) == 0) missed.push_back(static_cast<std::int32_t>(at));
  }
  const std::string share = percent(records_on(busiest), keyless);
  const std::string even = percent(1, topic.partitions.size());
  return {
      .headline =
          fmt::format("keyless records are uneven: partition {} has {} of them{}.", busiest, share,
                      missed.empty() ? ", while an even share would be " + even
                                     : fmt::format(", and {} {} none", partitions_words(missed),
                                                   missed.size() == 1 ? "has" : "have")),
      .detail = fmt::format(
          "The sample has {} without a key. {}", counted(keyless, "record"),
          may_be_sticky
              ? "Either a producer sets their partitions explicitly, or a sticky partitioner has "
                "sent too few batches to even out. keyway cannot tell which from the records."
              : "Either a producer sets their partitions explicitly, or its batches are far larger "
                "than 64 KiB, or little was written since the topic grew."),
      .next =
          "Look for a producer that sets the partition, has a fixed partition count or hashes null "
          "keys. More partitions will not help such a producer. If there is none, the cause is "
          "sticky batches. They even out over time, and sooner with a smaller batch.size."};
}

finding_words writer_finding_words(const live_finding& finding, const live_evidence& live) {
  finding_words words = placement_words(finding, live);
  if (is_misplacement(finding.cause) && finding.cause != trouble::keyless_pileup)
    words.headline += doubt_words(finding, live.current.written);
  return words;
}

}  // namespace keyway
