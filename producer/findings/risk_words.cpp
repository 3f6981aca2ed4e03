#include "findings/risk_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace keyway {
namespace {

std::string order_risk(const growth_facts& facts) {
  const change_facts& change = facts.change;
  std::vector<std::string> ways;
  if (change.unsettled_rule) {
    return fmt::format(
        "The sample does not show the keys of the rule for {} on the partitions that they would "
        "have during the hold. Deploying the config could move them between old partitions, and "
        "gates cannot keep that in order. Keep today's rules in the spec and give the new rule "
        "only new partitions, or stop the producers and drain the topic (--drain).",
        quoted_key(*change.unsettled_rule));
  }
  // The internal topics of Streams would keep using murmur2, and its joins would miss.
  if (change.elastic_spec && facts.topic.streams.empty()) {
    ways.push_back("adopt elastic first, which moves no key today (--partitioner " +
                   shell_word(*change.elastic_spec) + ')');
  }
  if (change.safe_count)
    ways.push_back(fmt::format("grow to a multiple of the current count (--to {})",
                               change.safe_count->value()));
  ways.emplace_back("stop the producers and drain the topic (--drain)");
  return fmt::format(
      "{}From {} to {} partitions, {} does not move keys only to the new partitions, so gates "
      "cannot keep each key's records in order. You can {}.",
      change.is_keyless ? "No sampled record has a key, so no order is at stake in the sample. The "
                          "following applies only if a producer does send keys. "
                        : "",
      change.step.from.value(), change.step.to.value(), shown_spec(change.source.spec()),
      fmt::join(ways, "; or "));
}

std::string unexplained_risk(const change_facts& change) {
  const bool is_one = change.unexplained_records == 1;
  return fmt::format(
      "{} {} not where {} or any known partitioner would put {}, so gates cannot keep {} in order. "
      "{}",
      counted(change.unexplained_records, "record"), is_one ? "is" : "are",
      shown_spec(change.source.spec()), is_one ? "it" : "them", is_one ? "its key" : "their keys",
      change.has_unknown_writer
          ? "If that producer uses a partitioner library, give the library as --partitioner. If it "
            "has stopped for good, give a later --since. Otherwise, stop the producers and drain "
            "the topic (--drain)."
          : "This does not stop the growth, because it looks like a test record, a heartbeat or a "
            "producer that was replaced. Make sure that the producer does not need order.");
}

std::string mixed_risk(const change_facts& change) {
  if (change.is_ruled_out) {
    return fmt::format(
        "Some recent records are not where {} would put them. They have too few keys to show which "
        "partitioner placed them. Give the producers' partitioner as --partitioner, or stop the "
        "producers and drain the topic (--drain).",
        shown_spec(change.source.spec()));
  }
  return fmt::format(
      "Recent records were placed by {}, which differs from {}. {}. If that producer has stopped, "
      "give a later --since.",
      listed(change.foreign_writers), shown_spec(change.source.spec()),
      change.fitting_spec
          ? "To keep those keys in place, give --partitioner " + shell_word(*change.fitting_spec)
          : "Make the producers agree first (see keyway audit), or give their partitioner as "
            "--partitioner");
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
           ". The application fails if this topic's partition count changes. Grow the topics that "
           "the application reads "
           "instead.";
  }
  return fmt::format(
      "The Kafka Streams application {} reads the topic, and cannot use a gate. Its internal "
      "topics{} would keep the old partition count, so it would fail until it is reset.{} To grow "
      "the topic, stop the producers, let the application catch up, and stop the application. Grow "
      "with --drain --ignore-group {}. Then run kafka-streams-application-reset.sh, which discards "
      "the application's state, and start the application again. To rebuild that state from the "
      "topic's records, copy the topic with keyway repartition instead (docs/choosing.md).",
      some_of(groups), topics.empty() ? "" : " (" + some_of(topics) + ')',
      facts.change.source.is_elastic()
          ? " Do not use elastic here. Streams would still fill its repartition topics by murmur2, "
            "so joins with this topic would miss keys permanently."
          : "",
      shell_word(groups.front()));
}

std::string share_risk(const topic_conditions& topic) {
  return fmt::format(
      "The share group {0} reads the topic. A share group cannot use a gate. By default, it also "
      "skips the records that reach a new partition before the group starts to read it. To grow "
      "the topic, run kafka-configs.sh --alter "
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
      "partitions paused. If it is lost, they may open too early. To add replicas, give "
      "kafka-reassign-partitions.sh "
      R"(--execute a file with {{"partitions":[{{"topic":"{0}","partition":0,"replicas":[{3}]}}]}} in it.)",
      topic.state_topic, counted(topic.state_replicas.size(), "replica"), replicas.size(),
      fmt::join(replicas, ","));
}

std::string unchecked_risk(const topic_conditions& topic) {
  std::vector<std::string> sentences;
  sentences.reserve(topic.unanswered.size() + 1);
  for (const std::string& cause : topic.unanswered)
    sentences.push_back("A check failed: " + cause + '.');
  if (!topic.unknown_groups.empty()) {
    sentences.push_back(fmt::format(
        "keyway cannot tell whether the group {} reads the topic. It needs the Describe permission "
        "on the group. For a share group, keyway must also be able to log in without librdkafka "
        "(docs/clusters.md). If the group does not read the topic, add --ignore-group {}.",
        some_of(topic.unknown_groups), shell_word(topic.unknown_groups.front())));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string consumers_caution(const growth_way& way) {
  return std::string(way.drains
                         ? "Start the producers only when grow tells you to. "
                         : "Every consumer that needs order must have a gate. Without a gate, it "
                           "can read a moved key's new records before its old records. ") +
         "With auto.offset.reset=latest (the default), a consumer without a gate skips the records "
         "that reach a new partition before it starts to read there. keyway cannot see or protect "
         "readers that have no consumer group, such as MirrorMaker and the consumers of its "
         "mirror.";
}

std::string producers_caution(const growth_way& way) {
  std::string joins =
      "Any topic that is joined with this one must grow to the same count, with the same "
      "partitioner.";
  if (way.drains) return joins;
  return "Every producer must have the hold, a setting that keeps it on the old partition count "
         "until a set time. If --client does not list one of your clients, "
         "grow with --drain. --metadata-refresh and --delivery-timeout must cover your "
         "slowest producer. For example, Kafka Connect retries for 25 days by default. " +
         joins;
}

std::string manager_caution(const growth_facts& facts) {
  if (facts.way.is_external)
    return "Check that your tool plans to add partitions, and not to replace the topic.";
  return fmt::format(
      "If a tool such as Terraform or Strimzi manages the topic, its config still says {} "
      "partitions. It may delete and recreate the topic to restore that count. In that case, use "
      "--external and change the count in the tool.",
      facts.change.step.from.value());
}

std::string risk_list(const growth_facts& facts, bool were_observed) {
  std::string text;
  for (const growth_risk& risk : risks_of(facts)) {
    if (risk.was_observed() != were_observed) continue;
    text += list_item(risk.stops ? "!!" : "-", printable(risk_text(risk, facts)));
  }
  return text;
}

}  // namespace

std::string risk_text(const growth_risk& risk, const growth_facts& facts) {
  const change_facts& change = facts.change;
  switch (risk.kind) {
    case risk_kind::refused:
      return "The cluster refuses to add the partitions: " + facts.refusal.value_or("") + '.';
    case risk_kind::compacted:
      return "The topic is compacted. A moved key's last value would stay on its old partition, "
             "where no later value or tombstone replaces it. A consumer that reads from the start "
             "would get stale values, and deleted keys would come back, even with a gate. "
             "Copy the topic into a new topic instead, with keyway repartition.";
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
          "move between old partitions, so gates could not keep their records in order. Restart "
          "the producer so that it reads the current count, or correct its config. If it has "
          "stopped, give a later --since.",
          listed(change.stale_writers), change.step.from.value());
    case risk_kind::unexplained:
      return unexplained_risk(change);
    case risk_kind::past_partitioners:
      return "Older records were placed by " + listed(change.past_writers) +
             ". Make sure that this producer will not write again, as a nightly job would.";
    case risk_kind::high_watermarks:
      return "With this login, keyway sees only high watermarks. It cannot check that every record "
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
  return (risks_of(facts).front().stops
              ? "Risks (a risk marked !! stops the growth, unless you add --force):\n"
              : "Risks:\n") +
         list;
}

std::string standing_risks_text(const growth_facts& facts) {
  return "Check these yourself, because keyway cannot see them:\n" + risk_list(facts, false);
}

}  // namespace keyway
