#include "commands/survey/finding_texts.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/calendar.hpp"
#include "base/text.hpp"

namespace keyway {

std::string sentence_of(const finding_words& words) {
  std::string text = printable(words.text());
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

unread_words words_of(const unread_topic& failure) {
  const std::string detail = printable(failure.detail);
  switch (failure.cause) {
    case unread_cause::absent:
      return {"no such topic", "There is no such topic. Check its name."};
    case unread_cause::not_describable:
      return {"denied",
              "This user may not describe the topic, so keyway cannot tell whether it exists. Ask "
              "for the Describe and Read permissions on it."};
    case unread_cause::not_readable:
      return {"denied",
              "This user may not read the topic, so its keys and writers were not checked. Ask for "
              "the Read permission on it."};
    case unread_cause::deleted:
      return {"deleted", fmt::format("The topic was deleted {}{}during the survey.", detail,
                                     detail.empty() ? "" : " ")};
    case unread_cause::unreachable:
      return {"unreachable",
              fmt::format("The topic could not be read ({}). Check its leaders and their quotas.",
                          detail)};
    case unread_cause::damaged:
      return {"damaged", fmt::format("The topic has a batch that cannot be read ({}).", detail)};
    case unread_cause::too_large:
      return {"keys too large", "The sample's keys do not fit in memory. Try a smaller sample.",
              "--sample 100"};
    case unread_cause::not_judged:
      return {"failed", fmt::format("keyway could not judge the topic's sample: {}.", detail)};
    default:
      return {"over --max-bytes",
              "The survey reached --max-bytes before it had read this topic. Raise that limit, or "
              "survey fewer topics at a time."};
  }
}

std::string empty_text(bool is_sample_whole) {
  return is_sample_whole
             ? "The topic has no committed record, so there was nothing to check."
             : "The topic's newest offsets hold no committed record, so nothing was checked. A "
               "larger --sample may reach some.";
}

std::string idle_since_growth_text(const audit_result& written) {
  return fmt::format(
      "The records were placed on only {} of the {} partitions. The newest is from {}, so the "
      "topic "
      "may simply have been idle since it grew.",
      written.writers.front().count.value(), written.count.value(), utc_text(written.when.last));
}

std::string old_split_text(const audit_result& written, std::optional<bool> is_compacted) {
  const char* harm =
      "Only a consumer that reads the older records can get such a key out of order.";
  if (is_compacted == true) {
    harm =
        "The topic is compacted, so their old values are never replaced, and deleted keys come "
        "back.";
  } else if (!is_compacted) {
    harm =
        "If the topic is compacted, their old values are never replaced. keyway could not read its "
        "cleanup.policy.";
  }
  return fmt::format(
      "Of the sample's {}, {} on several partitions, as after a growth or a change of partitioner. "
      "{} "
      "A copy brings each key's records together.",
      counted(written.distinct_keys, "key"),
      grouped(written.split.size()) + (written.split.size() == 1 ? " is" : " are"), harm);
}

std::string few_keys_text(const verdict& skew, const stream_summary& stream) {
  return fmt::format(
      "The busiest partition has {:.2f} times the mean load. The sample has only {}, and any hash "
      "would place so few about as unevenly.",
      skew.skew, counted(stream.distinct_keys, "key"));
}

std::string shortage_text(const std::string& group, const shortage& found) {
  const std::string start = fmt::format(
      "Group {} already has a consumer for each partition, and its lag grows by {} records a "
      "second. The topic receives {} a second, and one consumer takes {}. ",
      shown_key(group), rate_text(found.lag_growth), rate_text(found.topic_rate),
      rate_text(found.consumer_rate));
  if (found.partitions) {
    return start +
           fmt::format(
               "To keep up, it needs about {} partitions and as many consumers. It needs more "
               "to clear its backlog or to grow.",
               *found.partitions);
  }
  return start + fmt::format(
                     "More partitions will not help, because the hottest key alone brings {} a "
                     "second. Make "
                     "the consumers faster, or split that key.",
                     rate_text(found.hottest_key_rate));
}

std::string unfinished_growth_text(const growth_history& history) {
  if (!history.fault().empty()) {
    return fmt::format(
        "The topic's growth records cannot be read ({}), so gates keep its new partitions paused.",
        printable(history.fault()));
  }
  const growth_state& growth = history.understood().back();
  return fmt::format(
      "The growth from {} to {} partitions is unfinished, in the phase {}. Gates keep the new "
      "partitions paused until it is sealed. If `keyway grow` is no longer running, run it again "
      "or abort the growth.",
      growth.from, growth.to, growth.phase_name());
}

std::string idle_consumers_text(const std::string& group, std::size_t idle, std::size_t members) {
  return fmt::format(
      "Group {} has {}, and {} of them {} no partition. Such consumers only stand by.",
      shown_key(group), counted(members, "member"), grouped(idle), idle == 1 ? "owns" : "own");
}

std::string size_text(const cluster_size& size) {
  const auto fullest = std::ranges::max_element(size.replicas_per_broker, {},
                                                [](const auto& each) { return each.second; });
  if (fullest == size.replicas_per_broker.end()) return "The cluster lists no broker.";
  return fmt::format(
      "The cluster has {} in {}, on {}. Broker {} has the most replicas: {}, which is {} of the {} "
      "that is commonly advised for a broker. Kafka enforces no such limit, but a hosted service "
      "may enforce a lower one.",
      counted(size.partitions, "partition"), counted(size.topics, "topic"),
      counted(size.replicas_per_broker.size(), "broker"), fullest->first, grouped(fullest->second),
      percent(fullest->second, advised_replicas_per_broker), grouped(advised_replicas_per_broker));
}

}  // namespace keyway
