#include "report/audit_json.hpp"
#include "report/growth_words.hpp"
#include "report/json.hpp"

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

std::string growth_plan_json(const growth_plan& plan, const growth_terms& terms) {
  json object{{"topic", plan.live.name}, {"partitioner", held_spec(plan.source, {})}};
  object.update(terms_fields(terms));
  object.update({{"can_keep_order", plan.keeps_order},
                 {"moved_keys", plan.moves.moved.keys},
                 {"moved_records", plan.moves.moved.records},
                 {"moved_keys_between_old", plan.moves.moved.keys_between_old},
                 {"audit", audit_fields(plan.written)},
                 {"groups", json::array()},
                 {"risks", json::array()},
                 {"steps", growth_steps(terms)},
                 {"config", config_fields(held_config(plan.source, terms, plan.live.name))},
                 {"notes", plan.notes}});
  for (const live_group& group : plan.live.groups) {
    object["groups"].push_back({{"name", group.name},
                                {"members", group.members ? json(group.members->size()) : json()},
                                {"lag", group.lag()},
                                {"uncommitted", group.uncommitted()},
                                {"seconds_to_drain", or_null(seconds_to_drain(group, plan.live))}});
  }
  for (const growth_risk& risk : growth_risks(plan, terms))
    object["risks"].push_back({{"kind", risk.kind}, {"stops", risk.stops}, {"text", risk.text}});
  return dump(object);
}

std::string growth_status_json(const growth_status& status) {
  json object{{"topic", status.topic}, {"partitions", status.count}, {"phase", nullptr}};
  if (status.growth) {
    const growth_state& state = status.growth->state;
    object["phase"] = state.phase_name();
    object.update(terms_fields(*status.growth));
    object["barrier"] = state.barrier.empty() ? json() : json(state.barrier);
  }
  json groups = json::array();
  for (const group_distance& group : status.groups) {
    groups.push_back(
        {{"name", group.name},
         {"members", or_null(group.members)},
         {"distance", group.total()},
         {"distance_per_partition", group.offsets_to_go},
         {"open", group.total() == 0 && status.growth && !status.growth->state.is_under_way()}});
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
                 {"stragglers", late},
                 {"problems", status.problems()},
                 {"notes", status.notes}});
  return dump(object);
}

}  // namespace keyway
