#include "findings/risk_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string order_risk(const growth_facts& facts) {
  const change_facts& change = facts.change;
  std::vector<std::string> ways;
  // The internal topics of Streams would go on with murmur2, and its joins would miss.
  if (change.elastic_spec && facts.topic.streams.empty()) {
    ways.push_back("adopt elastic first, which moves no key today (--partitioner " +
                   shell_word(*change.elastic_spec) + ')');
  }
  if (change.safe_count)
    ways.push_back(fmt::format("pick a multiple (--to {})", change.safe_count->value()));
  ways.emplace_back("stop the producers and drain the topic (--drain)");
  if (change.is_keyless) {
    return fmt::format(
        "No sampled record has a key, so no order is at stake in the sample. But if a producer "
        "does send keys, no gate can keep their order from {} to {} partitions under {}. You can "
        "{}.",
        change.step.from.value(), change.step.to.value(), shown_spec(change.source.spec()),
        fmt::join(ways, "; or "));
  }
  return fmt::format(
      "From {} to {} partitions, {} does not move keys only to the new partitions, "
      "so no gate can keep their order. You can {}.",
      change.step.from.value(), change.step.to.value(), shown_spec(change.source.spec()),
      fmt::join(ways, "; or "));
}

std::string unexplained_risk(const change_facts& change) {
  const bool is_one = change.unexplained_records == 1;
  return fmt::format(
      "{} {} not where {} or any known partitioner puts {}, so no gate covers the order of {}. {}",
      counted(change.unexplained_records, "record"), is_one ? "is" : "are",
      shown_spec(change.source.spec()), is_one ? "it" : "them", is_one ? "its key" : "their keys",
      change.has_unknown_writer
          ? "If that producer has a library, give it as --partitioner; if it has stopped for good, "
            "give a later --since; or stop the producers and drain the topic (--drain)."
          : "That stops nothing, as with a test record, a heartbeat or a producer that was "
            "replaced. Make sure that no such producer needs order.");
}

std::string mixed_risk(const change_facts& change) {
  if (change.is_ruled_out) {
    return fmt::format(
        "Not all recent records are where {} puts them, and their keys are too few to tell what "
        "placed them. Give the producers' own partitioner as --partitioner, or stop them and drain "
        "the topic (--drain).",
        shown_spec(change.source.spec()));
  }
  return fmt::format(
      "Recent records were placed by {}, and not as {} places them. {}; if that writer has "
      "stopped, give a later --since.",
      listed(change.foreign_writers), shown_spec(change.source.spec()),
      change.fitting_spec
          ? "To keep its keys in place, give --partitioner " + shell_word(*change.fitting_spec)
          : "Make the producers agree first (see keyway audit), or give theirs as --partitioner");
}

std::string streams_risk(const growth_facts& facts) {
  std::vector<std::string> groups;
  std::vector<std::string> topics;
  for (const streams_application& each : facts.topic.streams) {
    groups.push_back(each.group);
    std::ranges::copy(each.internal_topics, std::back_inserter(topics));
  }
  if (std::ranges::find(topics, facts.topic.name) != topics.end()) {
    return "This is an internal topic of the Kafka Streams application " + some_of(groups) +
           ", which fails if its count changes. Grow the topics that the application reads "
           "instead.";
  }
  return fmt::format(
      "Kafka Streams reads the topic, as {}. Its internal topics{} keep the old count, so it fails "
      "until it is reset, and it cannot use a gate.{} To go on, stop the producers, let the "
      "application catch up and stop it. Grow with --drain --ignore-group {}. Then reset it with "
      "kafka-streams-application-reset.sh, which discards its state, and start it again.",
      some_of(groups), topics.empty() ? "" : " (" + some_of(topics) + ')',
      facts.change.source.is_elastic()
          ? " Do not use elastic here: Streams goes on filling its repartition topics by murmur2, "
            "so joins with this topic would miss for good."
          : "",
      shell_word(groups.front()));
}

std::string share_risk(const topic_conditions& topic) {
  return fmt::format(
      "The share group {0} reads the topic. A share group cannot use a gate, and by default it "
      "skips what reaches a new partition before it does. To go on, run kafka-configs.sh --alter "
      "--entity-type groups --entity-name {1} --add-config share.auto.offset.reset=earliest, and "
      "add --ignore-group {1}.",
      some_of(topic.share_groups), shell_word(topic.share_groups.front()));
}

std::string in_sync_risk(const topic_conditions& topic) {
  std::vector<std::string> numbers;
  numbers.reserve(topic.below_min_in_sync.size());
  for (const std::int32_t each : topic.below_min_in_sync) numbers.push_back(std::to_string(each));
  return fmt::format(
      "{} {} {} fewer in-sync replicas than min.insync.replicas, which is {}. Consumers cannot "
      "read new records there, so the growth could not be finished. Bring the replicas back first.",
      numbers.size() == 1 ? "Partition" : "Partitions", some_of(numbers),
      numbers.size() == 1 ? "has" : "have", topic.min_in_sync);
}

std::string state_risk(const topic_conditions& topic) {
  std::vector<std::int32_t> replicas = topic.state_replicas;
  for (const std::int32_t broker : topic.brokers) {
    if (replicas.size() < topic.wanted_state_replicas() &&
        std::ranges::find(replicas, broker) == replicas.end())
      replicas.push_back(broker);
  }
  return fmt::format(
      "The state topic {0} has {1}, and should have {2}. While it is offline, gates keep new "
      "partitions shut, and if it is lost they may open too early. Give "
      "kafka-reassign-partitions.sh "
      R"(--execute a file with {{"partitions":[{{"topic":"{0}","partition":0,"replicas":[{3}]}}]}} in it.)",
      topic.state_topic, counted(topic.state_replicas.size(), "replica"), replicas.size(),
      fmt::join(replicas, ","));
}

std::string unchecked_risk(const topic_conditions& topic) {
  std::vector<std::string> sentences;
  sentences.reserve(topic.unanswered.size() + 1);
  for (const std::string& cause : topic.unanswered)
    sentences.push_back("A check could not be made: " + cause + '.');
  if (!topic.unknown_groups.empty()) {
    sentences.push_back(fmt::format(
        "keyway cannot tell whether the group {} reads the topic. That takes Describe on the "
        "group, and for a share group a login that keyway can make itself (docs/clusters.md). If "
        "it does not read the topic, add --ignore-group {}.",
        some_of(topic.unknown_groups), shell_word(topic.unknown_groups.front())));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string consumers_caution(const growth_way& way) {
  return std::string(
             way.drains
                 ? "A consumer with auto.offset.reset=latest, the default, skips what reaches a "
                   "new partition before it does. Start the producers only when told to."
                 : "Every consumer that needs order must have the gate. One without it takes a "
                   "moved key's new records before its old ones. With auto.offset.reset=latest, "
                   "the default, it also skips what reaches a new partition before it does.") +
         " Readers with no group, such as MirrorMaker and the consumers of its mirror, are neither "
         "seen nor covered.";
}

std::string producers_caution(const growth_way& way) {
  return std::string("Topics that are joined with this one must grow alike.") +
         (way.drains
              ? ""
              : " Every producer must have the hold. Clients such as sarama and kafkajs "
                "cannot load the partitioner, so they cannot have it. The waits must cover the "
                "slowest producer: Kafka Connect's retries last 25 days by default.");
}

std::string manager_caution(const growth_facts& facts) {
  if (facts.way.is_external)
    return "Check that your tool plans to add partitions, and not to replace the topic.";
  return fmt::format(
      "If Terraform, Strimzi or the like manages the topic, it still holds {}, and may delete and "
      "recreate the topic to get that back. Use --external, and change the count there.",
      facts.change.step.from.value());
}

std::string risk_list(const growth_facts& facts, bool were_observed) {
  std::string text;
  for (const growth_risk& risk : risks_of(facts)) {
    if (risk.was_observed() != were_observed) continue;
    text += paragraph(printable(risk_text(risk, facts)), 5).replace(2, 2, risk.stops ? "!!" : "- ");
  }
  return text;
}

}  // namespace

std::string risk_text(const growth_risk& risk, const growth_facts& facts) {
  const change_facts& change = facts.change;
  switch (risk.kind) {
    case risk_kind::refused:
      return "The cluster refuses: " + facts.refusal.value_or("") + '.';
    case risk_kind::compacted:
      return "The topic is compacted. A moved key's last value would stay on its old partition, "
             "where no later value or tombstone replaces it. A consumer that reads from the start "
             "would get stale values, and deleted keys would come back, also through a gate. "
             "Copy the topic into a new one with more partitions instead.";
    case risk_kind::streams:
      return streams_risk(facts);
    case risk_kind::share_groups:
      return share_risk(facts.topic);
    case risk_kind::below_min_insync:
      return in_sync_risk(facts.topic);
    case risk_kind::state_replicas:
      return state_risk(facts.topic);
    case risk_kind::unchecked:
      return unchecked_risk(facts.topic);
    case risk_kind::order:
      return order_risk(facts);
    case risk_kind::mixed_partitioners:
      return mixed_risk(change);
    case risk_kind::stale_count:
      return fmt::format(
          "Recent records were placed by {}, though the topic has {}. That producer's keys would "
          "move between old partitions, where no gate can keep their order. Restart it, so that it "
          "reads the count, or correct its config; if it has stopped, give a later --since.",
          listed(change.stale_writers), change.step.from.value());
    case risk_kind::unexplained:
      return unexplained_risk(change);
    case risk_kind::past_partitioners:
      return "Older records were placed by " + listed(change.past_writers) +
             ". Make sure that no such producer, as a nightly job, will write again.";
    case risk_kind::high_watermarks:
      return "With this login keyway sees only high watermarks, and cannot check that every record "
             "is replicated before it sets the barrier. That is safe if all producers have "
             "acks=all, or if no replica falls behind during the growth.";
    case risk_kind::latest_consumers:
      return consumers_caution(facts.way);
    case risk_kind::other_producers:
      return producers_caution(facts.way);
    case risk_kind::managed_topic:
      return manager_caution(facts);
  }
  return {};
}

std::string observed_risks_text(const growth_facts& facts) {
  const std::string list = risk_list(facts, true);
  if (list.empty()) return "No risk was found in the topic, its groups or its replicas.\n";
  return (risks_of(facts).front().stops ? "Risks (!! stops the growth, unless it is forced):\n"
                                        : "Risks:\n") +
         list;
}

std::string standing_risks_text(const growth_facts& facts) {
  return "For you to check, since the cluster cannot show it:\n" + risk_list(facts, false);
}

}  // namespace keyway
