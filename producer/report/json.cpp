#include "report/json.hpp"

#include <cmath>

#include "options/option_text.hpp"
#include "report/check_text.hpp"
#include "report/json_fields.hpp"

namespace keyway {
namespace {

double rounded(double value) { return std::round(value * 1000) / 1000; }

json text_or_null(const char* text) { return text == nullptr ? json() : json(text); }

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

std::string rehearsal_json(const rehearsal_report& report) {
  json rows = json::array();
  json audits = json::array();
  for (const rehearsal_result& each : report.rehearsals) {
    for (std::size_t phase = 0; phase < each.runs.size(); ++phase) {
      const std::vector<placement>& placements = each.measured.placements;
      const auto start = phase == 0 ? std::nullopt : std::optional(placements[0].count());
      rows.emplace_back(row_fields(each.measured.partitioner, placements[phase], start))
          .update(run_fields(each.runs[phase]));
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

std::string live_rehearsal_json(const live_rehearsal_report& report) {
  json object = cluster_fields(report.cluster);
  object.update({{"from", report.step.from.value()}, {"to", report.step.to.value()}});
  for (const live_rehearsal& each : report.runs) {
    object["runs"].push_back({{"partitioner", each.partitioner},
                              {"protected", each.is_protected},
                              {"can_keep_order", each.can_keep_order},
                              {"records", each.found.records},
                              {"lost", each.found.lost},
                              {"repeated", each.found.repeated},
                              {"out_of_order", each.found.out_of_order},
                              {"keys_out_of_order", each.found.keys_out_of_order}});
  }
  return dump(object);
}

std::string bench_json(const bench_report& report) {
  json object = cluster_fields(report.cluster);
  object.update({{"partitions", report.count.value()},
                 {"records", report.records},
                 {"mean_key_bytes", rounded(report.mean_key_size)},
                 {"threads", report.threads}});
  for (const partitioner_cost& cost : report.costs) {
    object["results"].push_back({{"partitioner", cost.spec},
                                 {"ns_per_key", cost.nanoseconds},
                                 {"least_ns_per_key", cost.least_nanoseconds},
                                 {"most_ns_per_key", cost.most_nanoseconds},
                                 {"keys_per_second", cost.keys_per_second},
                                 {"records_per_second", rounded(cost.records_per_second)},
                                 {"share_of_producer", cost.share_of_producer()}});
  }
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
