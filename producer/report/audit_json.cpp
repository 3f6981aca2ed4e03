#include "report/audit_json.hpp"

#include "report/audit_text.hpp"
#include "report/json.hpp"

namespace keyway {
namespace {

json explanation_fields(const std::vector<explanation>& all) {
  json list = json::array();
  for (const explanation& each : all)
    list.push_back({{"partitioner", each.source.spec()}, {"partitions", each.count.value()}});
  return list;
}

}  // namespace

json span_fields(time_span when) {
  return {{"first_timestamp", when.is_known() ? json(when.first) : json()},
          {"last_timestamp", when.is_known() ? json(when.last) : json()}};
}

json audit_fields(const audit_result& found) {
  json writers = json::array();
  for (const topic_writer& each : found.writers) {
    writers
        .emplace_back(json{{"partitioner", each.source.spec()},
                           {"partitions", each.count.value()},
                           {"records", each.records},
                           {"own_records", each.own_records},
                           {"has_ended", each.has_ended},
                           {"is_quiet", each.is_quiet},
                           {"successor", or_null(each.successor)},
                           {"alike", explanation_fields(each.alike)}})
        .update(span_fields(each.when));
  }
  json fields{{"records", found.records},
              {"partitions", found.count.value()},
              {"distinct_keys", found.distinct_keys},
              {"keyless_records", found.keyless.records},
              {"split_keys", found.split.size()},
              {"unexplained_records", found.unexplained.records},
              {"chance_records", found.chance_records},
              {"writers", writers},
              {"possible", explanation_fields(found.possible)},
              {"findings", audit_findings(found)}};
  fields.update(span_fields(found.when));
  return fields;
}

std::string audit_json(const audit_report& report) {
  json object = audit_fields(report.found);
  json examples = hot_key_fields(report.split_examples, false);
  for (std::size_t at = 0; at < examples.size(); ++at) {
    examples[at]["partitions"] = report.found.split[at].partitions;
    examples[at]["schema_ids"] = report.found.split[at].schema_ids;
  }
  object["split_key_examples"] = std::move(examples);
  object["is_sample"] = report.is_sample;
  object["config"] = nullptr;
  if (const topic_writer* leader = report.found.leader()) {
    object["config"] = config_fields(config_for(leader->source, report.topic));
    object["config"]["partitioner"] = leader->source.spec();
  }
  object["notes"] = report.notes;
  return dump(object);
}

}  // namespace keyway
