#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/live_words.hpp"
#include "commands/plan/reports.hpp"
#include "findings/risk_words.hpp"
#include "placement/placement_json.hpp"

namespace keyway {
namespace {

json handover_fields(const std::optional<handover>& moved) {
  if (!moved) return {};
  return {
      {"least", moved->least}, {"most", moved->most}, {"partitions", or_null(moved->partitions)}};
}

json group_fields(const consumer_group& group, const group_outcome& outcome, bool weighs_bytes) {
  json fields{{"name", group.name},
              {"assignor", assignor_names[static_cast<std::size_t>(group.shape.method)]},
              {"consumers", group.shape.members},
              {"idle_consumers", outcome.idle_consumers},
              {"partitions_per_consumer", outcome.partitions_per_consumer},
              {"records_per_consumer", outcome.records_per_consumer}};
  if (weighs_bytes) fields["bytes_per_consumer"] = outcome.load_per_consumer;
  fields["depends_on_history"] = keeps_history(group.shape.method);
  fields["busiest_consumer_share"] = {{"least", outcome.least_busiest_share},
                                      {"most", outcome.most_busiest_share}};
  fields["handovers"] = {{"growth", handover_fields(outcome.growth)},
                         {"join", handover_fields(outcome.join)},
                         {"leave", handover_fields(outcome.leave)}};
  if (const auto& capacity = outcome.capacity) {
    fields["busiest_consumer_rate"] = capacity->busiest_rate;
    fields["consumers_behind"] = capacity->consumers_behind;
    fields["lag_per_second"] = capacity->lag_growth;
    fields["consumers_needed"] = or_null(capacity->consumers_needed);
  }
  return fields;
}

json plan_row_fields(const decision& plan, const plan_row& row) {
  const bool compares = !row.is_start || (plan.counts_from_today() && &row != &plan.today());
  json fields = row_fields(row.name(), row.placed,
                           compares ? std::optional(plan.request.counts.front()) : std::nullopt);
  if (row.balance) fields.update(balance_fields(row.source, *row.balance));
  if (const auto& moved = row.placed.moved; moved && plan.stream.estimated) {
    fields["moved_keys_error"] = plan.stream.estimated->error_of(moved->keys);
    fields["moved_keys_between_old_error"] =
        plan.stream.estimated->error_of(moved->keys_between_old);
  }
  if (compares) {
    const auto& moved = row.placed.moved_from_today;
    fields["moved_from_today"] = moved ? json{{"keys", moved->keys},
                                              {"records", moved->records},
                                              {"keys_between_old", moved->keys_between_old}}
                                       : json();
    fields["unordered_records"] = row.placed.unordered_records;
    fields["can_keep_order"] = row.can_keep_order;
  }
  for (std::size_t at = 0; at < row.groups.size(); ++at) {
    fields["groups"].push_back(
        group_fields(plan.request.groups[at], row.groups[at], plan.stream.weighs_bytes));
  }
  return fields;
}

json verdict_fields(const decision& plan) {
  const verdict& skew = plan.skew;
  const finding_words words = verdict_words(plan);
  json fields{
      {"cause", cause_name(plan)}, {"text", words.text()}, {"busiest_over_mean", skew.skew}};
  fields["ideal_hash"] =
      skew.hottest ? json{{"typical", skew.ideal.typical}, {"p99", skew.ideal.high}} : json();
  fields["floor"] = skew.floor;
  fields["useful_partitions"] = skew.hottest ? json(skew.useful_partitions) : json();
  fields["hot_keys"] = json::array();
  for (const std::size_t at : skew.hot_keys)
    fields["hot_keys"].push_back(plan.stream.hottest[at].key);
  fields["remedies"] = json::array();
  for (const remedy& each : plan.remedies) {
    fields["remedies"].push_back({{"partitioner", each.spec},
                                  {"busiest_over_mean", each.skew},
                                  {"pinned_records", each.pinned_records},
                                  {"unordered_records", each.spread_records},
                                  {"unordered_keys", each.spread_keys}});
  }
  return fields;
}

json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }

json recommendation_fields(const decision& plan) {
  if (!plan.recommended) return {};
  const plan_row& row = plan.rows[plan.recommended->row];
  const finding_words words = recommendation_words(plan, *plan.recommended);
  const config_lines config = config_for(row, plan.request);
  return {
      {"partitioner", row.source.spec()},    {"partitions", row.placed.count().value()},
      {"balanced", row.balance.has_value()}, {"reason", words.detail},
      {"stay", plan.recommended->stay},      {"can_keep_order", row.can_keep_order},
      {"config", config_fields(config)},     {"command", text_or_null(recommended_command(plan))}};
}

json conclusion_fields(const decision& plan) {
  const conclusion_text words = conclusion_words(plan);
  return {{"kind", words.kind},
          {"text", words.headline},
          {"next", words.next},
          {"command", text_or_null(words.command)}};
}

json outlook_fields(const growth_outlook& outlook) {
  json risks = json::array();
  for (const growth_risk& risk : outlook.risks) {
    risks.push_back({{"kind", risk.name()},
                     {"stops", risk.stops},
                     {"observed", risk.was_observed()},
                     {"text", risk_text(risk, outlook.facts)}});
  }
  return risks;
}

json live_partition_fields(const live_topic& topic, std::size_t at, bool weighs_bytes) {
  const live_partition& partition = topic.partitions[at];
  json fields{{"partition", at},
              {"leader", partition.leader < 0 ? json() : json(partition.leader)},
              {"rate", partition.rate},
              {"records", partition.sampled.records}};
  if (weighs_bytes) fields["bytes"] = partition.sampled.load;
  fields["top_keys"] = hot_key_fields(partition.top_keys, weighs_bytes);
  fields["top_keys_exact"] = true;
  return fields;
}

json live_group_fields(const live_group& group) {
  json fields{{"name", group.name},
              {"members", or_null(group.members)},
              {"assignor", text_or_null(group.assignor)},
              {"lag", group.lag()}};
  for (const live_position& each : group.positions) {
    fields["partitions"].push_back({{"lag", or_null(each.lag)},
                                    {"advance", each.advance},
                                    {"behind", each.is_behind},
                                    {"owner", or_null(each.owner)}});
  }
  return fields;
}

json live_fields(const decision& plan, const live_evidence& live) {
  constexpr std::array bases{"found", "assumed", "unknown"};
  const live_topic& topic = live.topic;
  const std::vector<live_finding>& findings = plan.findings;
  const std::vector<finding_words> words = diagnosis_words(plan, live);

  const writer_basis basis = plan.is_writer_known() ? live.writer.basis : writer_basis::unknown;
  json fields{{"topic", topic.name},
              {"cause", findings.empty() ? "none" : trouble_name(findings.front().cause)},
              {"text", words.front().text()},
              {"findings", json::array()},
              {"rate", topic.rate()},
              {"watched_seconds", topic.watched_seconds},
              {"sample_is_whole", topic.is_sample_whole},
              {"sampled_since", or_null(topic.sampled_since)},
              {"changeover", or_null(live.changeover)},
              {"writer", bases[static_cast<std::size_t>(basis)]},
              {"split_keys", live.current.written.split.size()},
              {"partitions", json::array()},
              {"groups", json::array()}};
  for (std::size_t at = 0; at < findings.size(); ++at) {
    const live_finding& finding = findings[at];
    fields["findings"].push_back(
        {{"cause", trouble_name(finding.cause)},
         {"text", words[at].text()},
         {"next", words[at].next},
         {"partitions", finding.partitions},
         {"group", finding.group ? json(topic.groups[*finding.group].name) : json()},
         {"broker", or_null(finding.broker)}});
  }
  for (std::size_t at = 0; at < topic.partitions.size(); ++at)
    fields["partitions"].push_back(live_partition_fields(topic, at, plan.stream.weighs_bytes));
  for (const live_group& group : topic.groups) fields["groups"].push_back(live_group_fields(group));
  return fields;
}

json estimate_fields(const stream_summary& stream) {
  if (!stream.estimated) return {};
  return {{"sampling_step", stream.estimated->sampling_step},
          {"distinct_keys_error", stream.estimated->error_of(stream.distinct_keys)},
          {"hot_key_error", stream.estimated->hot_load_error}};
}

}  // namespace

std::string plan_json(const decision& plan, const std::vector<std::string>& notes) {
  json object{{"conclusion", conclusion_fields(plan)}};
  object.update(stream_fields(plan.stream));
  object["estimated"] = estimate_fields(plan.stream);
  object["current_partitioner"] = plan.today().source.spec();
  object["results"] = json::array();
  object["alternatives"] = json::array();
  for (const plan_row& row : plan.rows)
    object[row.is_alternative ? "alternatives" : "results"].push_back(plan_row_fields(plan, row));
  object["verdict"] = verdict_fields(plan);
  object["recommendation"] = recommendation_fields(plan);
  json& needs = object["group_needs"] = json::array();
  for (const group_needs& each : plan.needs) {
    needs.push_back({{"name", plan.request.groups[each.group].name},
                     {"partitioner", each.spec},
                     {"partitions", each.partitions ? json(each.partitions->value()) : json()},
                     {"consumers", each.partitions ? json(each.consumers) : json()},
                     {"hottest_key_is_too_much", each.hottest_key_is_too_much}});
  }
  if (plan.live) object["live"] = live_fields(plan, *plan.live);
  if (plan.outlook) object["risks"] = outlook_fields(*plan.outlook);
  object["assumptions"] = assumption_words(plan);
  object["warnings"] = warning_words(plan);
  object["notes"] = notes;
  object["failed_checks"] = breach_words(plan);
  return dump(object);
}

}  // namespace keyway
