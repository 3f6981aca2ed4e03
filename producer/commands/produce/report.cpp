#include "commands/produce/report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "placement/figures.hpp"
#include "placement/placement_json.hpp"

namespace keyway {

std::string load_text(const load_report& report) {
  const placement& landed = report.load.landed;
  table rates = rates_table();
  add_rate(rates, report.partitioner, landed.count(), report.load.run);
  return fmt::format(
      "Produced {} to topic {} on {}.\n\n{}\nbusiest/mean {:.3f}, {}, {}\n\n{}",
      counted(report.load.run.records, "record"), report.topic, cluster_text(report.cluster),
      bars_text({.before = {report.partitioner, &landed}, .after = {report.partitioner, &landed}}),
      landed.busiest_over_mean(),
      counted(static_cast<std::uint64_t>(landed.empty_partitions()), "empty partition"),
      counted(report.load.null_keys, "null key"), rates.text());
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

}  // namespace keyway
