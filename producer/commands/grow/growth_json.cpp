#include "commands/grow/growth_json.hpp"

#include "commands/grow/growth_words.hpp"
#include "commands/grow/status_words.hpp"
#include "findings/audit_json.hpp"
#include "findings/risk_words.hpp"
#include "placement/balance_words.hpp"
#include "placement/placement_json.hpp"

namespace keyway {
namespace {

json terms_fields(const growth_terms& terms) {
  return {{"from", terms.state.from},
          {"to", terms.state.to},
          {"hold_until", or_null(terms.hold_until)},
          {"add_by", terms.drains() ? json() : json(terms.add_by())},
          {"seal_at", terms.drains() ? json() : json(terms.seal_at())}};
}

}  // namespace

std::string growth_plan_json(const growth_plan& plan, const growth_terms& terms,
                             const config_lines& config) {
  json object{{"topic", plan.live.name}, {"partitioner", held_spec(plan.source(), {})}};
  object.update(terms_fields(terms));
  object.update({{"can_keep_order", plan.facts.change.keeps_order},
                 {"moved_keys", plan.moves.moved.keys},
                 {"moved_records", plan.moves.moved.records},
                 {"moved_keys_between_old", plan.moves.moved.keys_between_old},
                 {"audit", audit_fields(plan.written)},
                 {"groups", json::array()},
                 {"risks", json::array()},
                 {"steps", growth_steps(terms)},
                 {"config", config_fields(config)},
                 {"streams_config", streams_config(plan.facts)},
                 {"notes", plan.notes}});
  if (const auto& fit = plan.new_fit) {
    object["balance"] = load_fields(balanced_name, fit->placed);
    object["balance"].update(balance_fields(fit->source, fit->figures));
    object["config"]["cautions"].push_back(unrecorded_fit_warning);
  }
  for (const live_group& group : plan.live.groups) {
    object["groups"].push_back({{"name", group.name},
                                {"members", group.members ? json(group.members->size()) : json()},
                                {"lag", group.lag()},
                                {"uncommitted", group.uncommitted()},
                                {"seconds_to_drain", or_null(seconds_to_drain(group, plan.live))}});
  }
  for (const growth_risk& risk : risks_of(plan.facts)) {
    object["risks"].push_back({{"kind", risk.name()},
                               {"stops", risk.stops},
                               {"observed", risk.was_observed()},
                               {"text", risk_text(risk, plan.facts)}});
  }
  return dump(object);
}

std::string growth_status_json(const growth_status& status) {
  json object{{"topic", status.topic}, {"partitions", status.count}, {"phase", nullptr}};
  if (status.growth) {
    const growth_state& state = status.growth->state;
    object["phase"] = state.phase_name();
    object.update(terms_fields(*status.growth));
    object["barrier"] = state.barrier.empty() ? json() : json(state.barrier);
    object["partitioner"] = status.growth->partitioner;
    object["forced"] = status.growth->forced_names();
  }
  json groups = json::array();
  for (const group_progress& group : status.groups) {
    groups.push_back(
        {{"name", group.name},
         {"members", or_null(group.members)},
         {"distance", group.total()},
         {"distance_per_partition", group.offsets_to_go},
         {"open", status.growth && (status.growth->state.phase == growth_phase::released ||
                                    (group.total() == 0 && !status.growth->state.is_under_way()))},
         {"read_early", group.read_early.has_value()},
         {"keys_at_risk", group.read_early ? json(group.read_early->keys) : json()},
         {"unowned_partitions", group.unowned},
         {"unstarted_partitions", group.unstarted}});
  }
  json late;
  if (status.late) {
    late = {{"checked_records", status.late->checked_records},
            {"records", status.late->records},
            {"records_on_old_count", status.late->on_old_count},
            {"keys", status.late->keys},
            {"examples", hot_key_fields(status.late->examples, false)}};
    late.update(span_fields(status.late->when));
  }
  object.update({{"groups", groups},
                 {"share_groups", status.share_groups},
                 {"stragglers", late},
                 {"problems", problem_words(status)},
                 {"notes", status.notes}});
  return dump(object);
}

}  // namespace keyway
