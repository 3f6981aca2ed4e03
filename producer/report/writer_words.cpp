#include "report/writer_words.hpp"

#include <fmt/core.h>

#include "decode/calendar.hpp"
#include "report/audit_text.hpp"
#include "report/live_words.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

std::string split_words(const live_finding& finding, const audit_result& written) {
  if (finding.split_keys == 0) return "";
  return fmt::format(" {} of {} {} on several partitions, and so in no order.",
                     grouped(finding.split_keys), counted(written.distinct_keys, "key"),
                     finding.split_keys == 1 ? "is" : "are");
}

finding_words stale_count_words(const live_finding& finding, const audit_result& written) {
  const topic_writer& writer = written.writers.at(finding.writer.value_or(0));
  const bool is_alone = written.writers.size() == 1;
  return {
      .headline = fmt::format("a stale count: {} {} of the {} partitions.",
                              is_alone ? "producers use" : "a producer still uses",
                              writer.count.value(), written.count.value()),
      .detail = fmt::format(
          "{} places {} as if the topic did not have {}.{}{}", shown_spec(writer.source.spec()),
          counted(finding.records, "record"), partitions_words(finding.partitions),
          split_words(finding, written),
          is_alone ? " It looks the same under a hold, or if nothing was written since a growth."
                   : ""),
      .next =
          "Look for a fixed count or an old hold in the producers' config, and restart any that "
          "do not refresh their metadata. Keys then move, so let consumers catch up first."};
}

finding_words split_keys_words(const live_finding& finding, const audit_result& written) {
  if (finding.writer) {
    return {.headline = "split keys: producers ignore keys.",
            .detail = "They take the partitions in turn, as kafka-go does by default." +
                      split_words(finding, written),
            .next =
                "If order by key matters, give the producers a hash. If it does not, give "
                "--partitioner round-robin."};
  }
  return {.headline = "split keys: one key has several schema ids.",
          .detail = "The schema id is hashed with the key." + split_words(finding, written),
          .next = "Keep producers on one schema id for the key."};
}

finding_words switch_words(const live_finding& finding, const audit_result& written) {
  const topic_writer& earlier = written.writers.at(finding.writer.value_or(0));
  const topic_writer& later = written.writers.at(earlier.successor.value_or(0));
  return {.headline = fmt::format("producers switched from {} to {}, at {}.",
                                  shown_spec(earlier.source.spec()),
                                  shown_spec(later.source.spec()), utc_text(later.when.first)),
          .detail = fmt::format("That moved {}, which kept their order only if consumers had "
                                "caught up.",
                                counted(finding.split_keys, "key")),
          .next = fmt::format("Make sure that no producer with {} will write again.",
                              shown_spec(earlier.source.spec()))};
}

finding_words pileup_words(const live_finding& finding, const live_topic& topic) {
  std::uint64_t keyless = 0;
  for (const live_partition& each : topic.partitions) keyless += each.keyless.records;
  const auto at = static_cast<std::size_t>(finding.partitions.front());
  return {.headline = fmt::format("keyless records pile up on partition {}.", at),
          .detail = fmt::format("It has {} of the {} without a key, where an even share is {}.",
                                percent(topic.partitions[at].keyless.records, keyless),
                                counted(keyless, "record"), percent(1, topic.partitions.size())),
          .next =
              "Look for a producer that names that partition, or that hashes a null key. If "
              "its partitioner is sticky, plan on a sample of many batches."};
}

}  // namespace

finding_words writer_finding_words(const live_finding& finding, const live_evidence& live) {
  const audit_result& written = live.current.written;
  const std::string misplaced =
      fmt::format("{} of {}", grouped(finding.records),
                  counted(written.records - written.keyless.records, "keyed record"));
  switch (finding.cause) {
    case trouble::named_partitions:
      return {.headline = "a producer names its own partitions.",
              .detail = fmt::format("No known hash places {}, and those are all on {}, of {}.{}",
                                    misplaced, partitions_words(finding.partitions),
                                    written.count.value(), split_words(finding, written)),
              .next =
                  "Find the producer that sets a partition or a count of its own, and leave the "
                  "choice to its partitioner. Keys then move, so let consumers catch up first."};
    case trouble::mixed_writers:
      return {.headline = "mixed writers: producers disagree on where keys go.",
              .detail = "Records were placed by " + writers_in_brief(written) + '.' +
                        split_words(finding, written),
              .next =
                  "Give all producers one partitioner. If one of them has stopped for good, give "
                  "a later --since."};
    case trouble::unknown_writer:
      return {
          .headline = "an unknown partitioner places keys.",
          .detail = fmt::format("Nothing that keyway knows explains {}, so it cannot tell where "
                                "a growth would send them.{}",
                                misplaced, split_words(finding, written)),
          .next = "Find out what the producers use, and give it as --partitioner."};
    case trouble::stale_count:
      return stale_count_words(finding, written);
    case trouble::split_keys:
      return split_keys_words(finding, written);
    case trouble::switched_writer:
      return switch_words(finding, live.whole.written);
    default:
      return pileup_words(finding, live.topic);
  }
}

}  // namespace keyway
