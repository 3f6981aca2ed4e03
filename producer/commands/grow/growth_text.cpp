#include "commands/grow/growth_text.hpp"

#include <fmt/core.h>

#include "base/table.hpp"
#include "base/text.hpp"
#include "commands/grow/growth_words.hpp"
#include "findings/audit_words.hpp"
#include "findings/risk_words.hpp"
#include "loader/config_lines.hpp"
#include "placement/balance_words.hpp"

namespace keyway {
namespace {

std::string moves_words(const growth_plan& plan) {
  const relocation& moved = plan.moves.moved;
  if (plan.source().ignores_keys())
    return "This partitioner ignores keys, so there is no key order to keep.";
  const char* verdict = plan.facts.change.keeps_order
                            ? "A gate in each consumer can keep each key's records in order, by "
                              "pausing the new partitions until its group has read the old records."
                            : "Gates cannot keep each key's records in order.";
  if (plan.moves.keys == 0)
    return std::string(verdict) +
           " The topic has no keyed record, so keyway cannot check that the producers use this "
           "partitioner.";
  return fmt::format(
      "{} of {} ({}) move to another partition, and {} of them move between old partitions. The "
      "moved keys have {} of the keyed records. {}",
      grouped(moved.keys), counted(plan.moves.keys, "key"), percent(moved.keys, plan.moves.keys),
      moved.keys_between_old == 0 ? "none" : grouped(moved.keys_between_old),
      percent(moved.records, plan.moves.records), verdict);
}

std::string draining_groups_text(const live_topic& topic, const topic_conditions& conditions) {
  if (topic.groups.empty()) {
    const bool may_be_read = !conditions.share_groups.empty() || !conditions.streams.empty() ||
                             !conditions.unknown_groups.empty() || !conditions.unanswered.empty();
    return may_be_read ? "" : "keyway found no consumer group that reads the topic.\n\n";
  }
  table rows("lrrl");
  rows.add({"group", "members", "lag", "time to catch up"});
  std::string footnote;
  for (const live_group& group : topic.groups) {
    const auto seconds = seconds_to_drain(group, topic);
    std::string lag = grouped(group.lag());
    if (group.uncommitted() > 0) {
      lag += " + " + grouped(group.uncommitted());
      footnote =
          "The number after + counts the records on partitions where the group has no committed "
          "offset.\nWith auto.offset.reset=latest, the group may have skipped those records.\n"
          "It would also skip them at the rebalance that the growth causes, even with a gate.\n";
    }
    rows.add({shown_key(group.name), group.members ? grouped(group.members->size()) : "?", lag,
              seconds ? duration_text(*seconds) : "unknown (no new commits)"});
  }
  return rows.text() + footnote + '\n';
}

std::string streams_config_text(const growth_facts& facts) {
  const std::vector<std::string> lines = streams_config(facts);
  if (lines.empty()) return "";
  std::string text = paragraph(
      "If you still grow with elastic, Kafka Streams needs keyway's jar. It also needs these lines "
      "for each repartition topic that is joined with this topic:");
  for (const std::string& line : lines) text += "  " + printable(line) + '\n';
  return text + '\n';
}

}  // namespace

std::string growth_plan_text(const growth_plan& plan, const growth_terms& terms) {
  std::string text;
  if (plan.written.records > 0) {
    text += fmt::format(
        "Who wrote {}{} of topic {}:\n{}\n", plan.live.is_sample_whole ? "the " : "the newest ",
        counted(plan.written.records, "record"), plan.live.name, writers_text(plan.written));
  }
  text += paragraph(fmt::format("From {} to {} partitions with {}: {}", terms.state.from,
                                terms.state.to, shown_spec(held_spec(plan.source(), {}), 80),
                                moves_words(plan)));
  if (const auto& fit = plan.new_fit)
    text += '\n' + paragraph(balance_words(fit->placed, fit->figures));
  text += '\n' + draining_groups_text(plan.live, plan.facts.topic);
  text += observed_risks_text(plan.facts) + '\n' + streams_config_text(plan.facts);
  text += standing_risks_text(plan.facts);
  text += "\nSteps:\n";
  int number = 0;
  for (const std::string& step : growth_steps(terms))
    text += list_item(fmt::format("{}.", ++number), step);
  return text + '\n';
}

std::string deployment_text(const partitioner& source, const growth_terms& terms,
                            const config_lines& config, const std::string& state_topic) {
  std::string text = producer_config_text(source.spec(), config);
  if (terms.drains()) return text + '\n';
  text +=
      "Consumers need a gate. docs/gates.md has one for Java, Spring, Connect, C++, Python, Go "
      "and\n"
      "Node.js, and says what to do for other clients";
  return text +
         (state_topic == default_state_topic ? ""
                                             : ". Give each gate the state topic " + state_topic) +
         ".\n\n";
}

}  // namespace keyway
