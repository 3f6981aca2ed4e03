#include "commands/plan/plan_json.hpp"

#include "commands/plan/conclusion_words.hpp"
#include "commands/plan/decision_tables.hpp"
#include "commands/plan/live_json.hpp"
#include "commands/plan/live_words.hpp"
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

json plan_row_fields(const decision& made, const plan_row& row) {
  const bool compares = !row.is_start || (made.counts_from_today() && &row != &made.today());
  json fields = row_fields(row.source.spec(), row.placed,
                           compares ? std::optional(made.asked.counts.front()) : std::nullopt);
  if (const auto& moved = row.placed.moved; moved && made.stream.estimated) {
    fields["moved_keys_error"] = made.stream.estimated->error_of(moved->keys);
    fields["moved_keys_between_old_error"] =
        made.stream.estimated->error_of(moved->keys_between_old);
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
        group_fields(made.asked.groups[at], row.groups[at], made.stream.weighs_bytes));
  }
  return fields;
}

json verdict_fields(const decision& made) {
  const verdict& found = made.skew;
  const finding_words words = verdict_words(made);
  json fields{{"cause", cause_name(made)},
              {"text", words.headline + ' ' + full_detail(words)},
              {"busiest_over_mean", found.skew}};
  fields["ideal_hash"] =
      found.hottest ? json{{"typical", found.ideal.typical}, {"p99", found.ideal.high}} : json();
  fields["floor"] = found.floor;
  fields["useful_partitions"] = found.hottest ? json(found.useful_partitions) : json();
  fields["hot_keys"] = json::array();
  for (const std::size_t at : found.hot_keys)
    fields["hot_keys"].push_back(made.stream.hottest[at].key);
  fields["remedies"] = json::array();
  for (const remedy& each : made.remedies) {
    fields["remedies"].push_back({{"partitioner", each.spec},
                                  {"busiest_over_mean", each.skew},
                                  {"pinned_records", each.pinned_records},
                                  {"unordered_records", each.spread_records},
                                  {"unordered_keys", each.spread_keys}});
  }
  return fields;
}

json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }

json recommendation_fields(const decision& made) {
  if (!made.recommended) return {};
  const plan_row& row = made.rows[made.recommended->row];
  const finding_words words = recommendation_words(made, *made.recommended);
  const config_lines config = config_for(row, made.asked.topic);
  return {{"partitioner", row.source.spec()},
          {"partitions", row.placed.count().value()},
          {"reason", words.detail},
          {"stay", made.recommended->stay},
          {"can_keep_order", row.can_keep_order},
          {"config", config_fields(config)},
          {"command", text_or_null(recommended_command(made))}};
}

json conclusion_fields(const decision& made) {
  const conclusion_text words = conclusion_words(made);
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

json estimate_fields(const stream_summary& stream) {
  if (!stream.estimated) return {};
  return {{"sampling_step", stream.estimated->sampling_step},
          {"distinct_keys_error", stream.estimated->error_of(stream.distinct_keys)},
          {"hot_key_error", stream.estimated->hot_load_error}};
}

}  // namespace

std::string plan_json(const decision& made, const std::vector<std::string>& notes) {
  json object{{"conclusion", conclusion_fields(made)}};
  object.update(stream_fields(made.stream));
  object["estimated"] = estimate_fields(made.stream);
  object["current_partitioner"] = made.today().source.spec();
  object["results"] = json::array();
  object["alternatives"] = json::array();
  for (const plan_row& row : made.rows)
    object[row.is_alternative ? "alternatives" : "results"].push_back(plan_row_fields(made, row));
  object["verdict"] = verdict_fields(made);
  object["recommendation"] = recommendation_fields(made);
  json& needs = object["group_needs"] = json::array();
  for (const group_needs& each : made.needs) {
    needs.push_back({{"name", made.asked.groups[each.group].name},
                     {"partitioner", made.advised().source.spec()},
                     {"partitions", each.partitions ? json(each.partitions->value()) : json()},
                     {"consumers", each.partitions ? json(each.consumers) : json()},
                     {"hottest_key_is_too_much", each.hottest_key_is_too_much}});
  }
  if (made.live) object["live"] = live_fields(made, *made.live);
  if (made.outlook) object["risks"] = outlook_fields(*made.outlook);
  object["assumptions"] = assumption_words(made);
  object["warnings"] = warning_words(made);
  object["notes"] = notes;
  object["failed_checks"] = breach_words(made);
  return dump(object);
}

}  // namespace keyway
