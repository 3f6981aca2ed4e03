#include "commands/grow/in_place.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "findings/audit_words.hpp"
#include "findings/risk_words.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

constexpr std::array switch_steps{
    "You stop every producer, and confirm.",
    "grow waits until records stop arriving and every group has committed every record.",
    "You start the producers again, with the config below."};

constexpr const char* replay_caution =
    "A moved key's old records stay on its old partition. So a consumer that later reads them "
    "again, "
    "or that has no group, can get that key out of order. State that is kept by partition does not "
    "move, and a joined topic needs the same change. To move the old records too, use keyway "
    "repartition.";

growth_facts facts_of(const switch_plan& plan) {
  const growth_step step{plan.written.count, plan.written.count};
  return {.topic = plan.conditions, .change = {.source = plan.source, .step = step}};
}

}  // namespace

switch_plan plan_switch(growing_topic& topic, const growth_order& order,
                        const progress_handler& on_progress) {
  audited_sample sample = audit_newest(topic.records(), topic.state_topic_name(), {order.source},
                                       order.sample, on_progress);
  switch_plan plan{.source = order.source,
                   .conditions = conditions_of(topic.records(), topic.state_topic_name()),
                   .written = std::move(sample.written)};
  const instance placer(plan.source);
  std::set<key_id> moved;
  for (const key_place& place : sample.places->all()) {
    const key_view key = sample.places->keys().key(place.key);
    if (!key.is_null() && placer.partition(key, plan.written.count).value() != place.partition)
      moved.insert(place.key);
  }
  plan.moved_keys = moved.size();
  growth_facts facts = facts_of(plan);
  facts.way = {.drains = true, .ignored_groups = order.ignored_groups};
  for (const growth_risk& risk : risks_of(facts)) {
    const bool applies = risk.kind == risk_kind::compacted || risk.kind == risk_kind::streams ||
                         risk.kind == risk_kind::unchecked;
    if (risk.stops && applies) plan.obstacles.push_back(risk.kind);
  }
  return plan;
}

std::string obstacle_text(risk_kind kind, const switch_plan& plan) {
  if (kind != risk_kind::streams) return risk_text({.kind = kind}, facts_of(plan));
  return fmt::format(
      "The Kafka Streams application {0} uses the topic. A moved key's state would stay with its "
      "old "
      "partition. Copy the topic with keyway repartition and rebuild the state (docs/choosing.md). "
      "If the application keeps no state, add --ignore-group {0}.",
      shell_word(plan.conditions.streams.front().group));
}

std::string switch_plan_text(const switch_plan& plan, const config_lines& config) {
  std::string text = plan.written.records > 0 ? writers_text(plan.written) + '\n' : "";
  text += paragraph(fmt::format(
      "Topic {} keeps its {}, and changes to {}. {} of the sample's {} move.", plan.conditions.name,
      counted(plan.written.count.unsigned_value(), "partition"), shown_spec(plan.source.spec(), 80),
      plan.moved_keys == 0 ? "None" : grouped(plan.moved_keys),
      counted(plan.written.distinct_keys, "key")));
  text += plan.obstacles.empty()
              ? "\nRisks:\n"
              : "\nRisks (a risk marked !! stops the change, unless you add --force):\n";
  for (const risk_kind kind : plan.obstacles)
    text += list_item("!!", printable(obstacle_text(kind, plan)));
  text += list_item("-", replay_caution) + "\nSteps:\n";
  for (int number = 0; const char* step : switch_steps)
    text += list_item(fmt::format("{}.", ++number), step);
  return text + '\n' + producer_config_text(plan.source.spec(), config) + '\n';
}

std::string switch_json(const switch_plan& plan, const config_lines& config,
                        std::optional<std::int64_t> drained_at) {
  json risks = json::array();
  for (const risk_kind kind : plan.obstacles) {
    risks.push_back({{"kind", growth_risk{.kind = kind}.name()},
                     {"stops", true},
                     {"observed", true},
                     {"text", obstacle_text(kind, plan)}});
  }
  return dump({{"topic", plan.conditions.name},
               {"partitioner", plan.source.spec()},
               {"from", plan.written.count.value()},
               {"to", plan.written.count.value()},
               {"moved_keys", plan.moved_keys},
               {"steps", switch_steps},
               {"config", config_fields(config)},
               {"risks", std::move(risks)},
               {"notes", {replay_caution}},
               {"drained_at", or_null(drained_at)}});
}

}  // namespace keyway
