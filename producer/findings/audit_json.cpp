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

}  // namespace keyway
