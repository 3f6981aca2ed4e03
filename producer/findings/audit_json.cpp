#include "findings/audit_json.hpp"

#include "findings/audit_words.hpp"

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

json audit_fields(const audit_result& audit) {
  json writers = json::array();
  for (const topic_writer& each : audit.writers) {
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
  json fields{{"records", audit.records},
              {"partitions", audit.count.value()},
              {"distinct_keys", audit.distinct_keys},
              {"keyless_records", audit.keyless.records},
              {"split_keys", audit.split.size()},
              {"unexplained_records", audit.unexplained.records},
              {"chance_records", audit.chance_records},
              {"writers", writers},
              {"possible", explanation_fields(audit.possible)},
              {"findings", audit_findings(audit)}};
  fields.update(span_fields(audit.when));
  return fields;
}

}  // namespace keyway
