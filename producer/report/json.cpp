#include "report/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "keys/key_type.hpp"
#include "options/option_text.hpp"
#include "report/check_text.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

using json = nlohmann::ordered_json;

// ASCII only, so that no key can reach a terminal as a control.
std::string dump(const json& object) {
  return object.dump(-1, ' ', true, json::error_handler_t::replace) + '\n';
}

double rounded(double value) { return std::round(value * 1000) / 1000; }

json text_or_null(const char* text) { return text == nullptr ? json() : json(text); }

json partition_or_null(std::optional<partition_id> partition) {
  return partition ? json(partition->value()) : json();
}

json stream_fields(const stream_summary& stream) {
  json hottest = json::array();
  for (const hot_key& hot : stream.hottest) {
    json& entry = hottest.emplace_back(json{{"key", hot.key}, {"records", hot.records}});
    if (!is_utf8(hot.key)) entry["key_hex"] = to_hex(hot.key);
  }
  return {{"records", stream.records},
          {"null_keys", stream.null_keys},
          {"distinct_keys", stream.distinct_keys},
          {"hottest_keys", hottest}};
}

json load_fields(const std::string& partitioner, const placement& row) {
  return {{"partitioner", partitioner},
          {"partitions", row.count().value()},
          {"records_per_partition", row.records_per_partition},
          {"busiest_over_mean", row.busiest_over_mean()},
          {"empty_partitions", row.empty_partitions()}};
}

json row_fields(const scenario& shown, std::size_t at) {
  const placement& row = shown.placements[at];
  json fields = load_fields(shown.partitioner, row);
  json& homes = fields["hottest_key_partitions"] = json::array();
  for (const auto& home : row.hottest_keys) homes.push_back(partition_or_null(home));
  if (at == 0) return fields;
  fields["moved_keys"] = row.moved ? json(row.moved->keys) : json();
  fields["moved_records"] = row.moved ? json(row.moved->records) : json();
  fields["moved_keys_between_old"] = row.moved ? json(row.moved->keys_between_old) : json();
  fields["least_moved_share"] = least_moved_share(shown.placements[0].count(), row.count());
  return fields;
}

void append_rows(json& rows, const scenario& shown) {
  for (std::size_t at = 0; at < shown.placements.size(); ++at)
    rows.push_back(row_fields(shown, at));
}

json run_fields(const throughput& run) {
  const auto milliseconds = [&](double share) {
    return static_cast<double>(run.latency.percentile(share).count()) / 1000;
  };
  return {{"seconds", run.seconds},
          {"records_per_second", rounded(run.records_per_second())},
          {"latency_ms",
           {{"p50", milliseconds(0.5)},
            {"p95", milliseconds(0.95)},
            {"p99", milliseconds(0.99)},
            {"max", milliseconds(1)}}}};
}

json cluster_fields(const cluster_label& cluster) {
  return {{"cluster", cluster ? "real" : "embedded"},
          {"brokers", cluster ? json(*cluster) : json()}};
}

json option_fields(const keyway_option& row) {
  json fields{{"name", row.name},
              {"help", text_or_null(row.help)},
              {"default", text_or_null(row.default_value)},
              {"required", (row.flags & KEYWAY_OPTION_REQUIRED) != 0},
              {"type", "text"}};
  if (row.kind == KEYWAY_OPTION_INTEGER) {
    fields.update({{"type", "integer"}, {"min", row.min}, {"max", row.max}});
  }
  if (row.kind == KEYWAY_OPTION_CHOICE && row.choices != nullptr) {
    fields.update({{"type", "choice"}, {"choices", split(row.choices, '|')}});
  }
  return fields;
}

}  // namespace

std::string plan_json(const plan_result& result, const std::optional<scenario>& alternative) {
  json object = stream_fields(result.stream);
  object["results"] = json::array();
  for (const scenario& shown : result.scenarios) append_rows(object["results"], shown);
  object["alternatives"] = json::array();
  if (alternative) append_rows(object["alternatives"], *alternative);
  return dump(object);
}

std::string rehearsal_json(const rehearsal_report& report) {
  json rows = json::array();
  json audits = json::array();
  for (const rehearsal_result& each : report.rehearsals) {
    for (std::size_t phase = 0; phase < each.runs.size(); ++phase) {
      rows.emplace_back(row_fields(each.measured, phase)).update(run_fields(each.runs[phase]));
    }
    audits.push_back({{"partitioner", each.measured.partitioner},
                      {"passed", each.audit.passed()},
                      {"acknowledged", each.audit.acknowledged},
                      {"lost", each.audit.lost},
                      {"duplicated", each.audit.duplicated},
                      {"reordered", each.audit.reordered},
                      {"foreign", each.audit.foreign},
                      {"split_keys", each.audit.split_keys}});
  }
  json object = cluster_fields(report.cluster);
  object.update(stream_fields(report.stream));
  object["results"] = std::move(rows);
  object["read_back"] = std::move(audits);
  return dump(object);
}

std::string load_json(const load_report& report) {
  json row = load_fields(report.partitioner, report.load.landed);
  row.update(run_fields(report.load.run));
  json object = cluster_fields(report.cluster);
  object.update({{"topic", report.topic},
                 {"records", report.load.run.records},
                 {"null_keys", report.load.null_keys},
                 {"results", json::array({row})}});
  return dump(object);
}

std::string where_json(std::span<const location> locations) {
  json rows = json::array();
  for (const location& found : locations) {
    json& row = rows.emplace_back(json{{"partitioner", found.partitioner},
                                       {"partition", partition_or_null(found.partition)}});
    if (!found.failure.empty()) row["error"] = found.failure;
  }
  return dump({{"results", rows}});
}

std::string catalog_json(std::span<const catalog_entry> entries) {
  json rows = json::array();
  for (const catalog_entry& entry : entries) {
    json options = json::array();
    const option_table table(entry.loaded.plugin());
    for (const keyway_option& row : table.rows()) options.push_back(option_fields(row));
    rows.push_back({{"name", entry.name},
                    {"path", entry.loaded.path()},
                    {"summary", text_or_null(entry.loaded.plugin().summary)},
                    {"options", options}});
  }
  return dump({{"partitioners", rows}});
}

std::string check_json(const check_report& report) {
  json rows = json::array();
  for (const check_report::row& each : report.rows) {
    rows.push_back({{"check", each.check},
                    {"outcome", outcome_name(each.found.result)},
                    {"detail", each.found.detail}});
  }
  const auto& cost = report.nanoseconds_per_key;
  return dump(
      {{"partitioner", report.partitioner},
       {"path", report.path},
       {"passed", report.passed()},
       {"checks", rows},
       {"ns_per_key", cost ? json(rounded(*cost)) : json()},
       {"murmur2_ns_per_key", cost ? json(rounded(report.murmur2_nanoseconds_per_key)) : json()}});
}

}  // namespace keyway
