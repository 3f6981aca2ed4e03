#include "report/run_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "loader/spec.hpp"
#include "report/figures.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

std::string cluster_text(const cluster_label& cluster) {
  return cluster ? "Kafka at " + printable(*cluster)
                 : "the embedded cluster, whose rates say nothing of your brokers";
}

table rates_table() {
  table rates("lrrrrrr");
  rates.add({"partitioner", "partitions", "records/s", "latency p50", "p95", "p99", "max"});
  return rates;
}

void add_rate(table& rates, const std::string& partitioner, partition_count count,
              const throughput& run) {
  const auto milliseconds = [&](double share) {
    return fmt::format("{:.1f} ms",
                       static_cast<double>(run.latency.percentile(share).count()) / 1000);
  };
  rates.add({shown_spec(partitioner), grouped(count.unsigned_value()),
             grouped(static_cast<std::uint64_t>(std::llround(run.records_per_second()))),
             milliseconds(0.5), milliseconds(0.95), milliseconds(0.99), milliseconds(1)});
}

std::string figures_text(const rehearsal_report& report) {
  std::string text = stream_text(report.stream) + "\n\n";
  std::vector<placement_change> changes;
  std::vector<labelled_placement> rows;
  bool has_elastic = false;
  for (const rehearsal_result& each : report.rehearsals) {
    const std::string& spec = each.measured.partitioner;
    const placement_change change{.before = {spec, &each.measured.placements.front()},
                                  .after = {spec, &each.measured.placements.back()}};
    text += bars_text(changes.emplace_back(change)) + '\n';
    rows.insert(rows.end(), {change.before, change.after});
    has_elastic = has_elastic || partitioner_spec::parse(spec).name == "elastic";
  }
  if (!report.stream.hottest.empty()) text += hottest_table(report.stream, changes).text() + '\n';
  text += summary_table(report.stream, rows).text() + summary_legend + '\n';
  if (!has_elastic) return text;
  return text +
         "Every producer of the topic, and of topics joined with it, must use elastic before it "
         "grows.\n";
}

}  // namespace

std::string faults_text(const delivery_audit& audit) {
  return fmt::format(
      "of {}, {} were lost, {} duplicated and {} out of order; {} were read that were not sent; "
      "{} landed on several partitions",
      counted(audit.acknowledged, "acknowledged record"), grouped(audit.lost),
      grouped(audit.duplicated), grouped(audit.reordered), grouped(audit.foreign),
      counted(audit.split_keys, "key"));
}

std::string rehearsal_text(const rehearsal_report& report) {
  table rates = rates_table();
  std::string audits;
  for (const rehearsal_result& each : report.rehearsals) {
    const scenario& shown = each.measured;
    for (std::size_t phase = 0; phase < each.runs.size(); ++phase) {
      add_rate(rates, shown.partitioner, shown.placements[phase].count(), each.runs[phase]);
    }
    audits +=
        paragraph(shown_spec(shown.partitioner) + ": " +
                  (each.audit.passed()
                       ? fmt::format("all {} were read back once, in order on each partition.",
                                     counted(each.audit.acknowledged, "acknowledged record"))
                       : "FAILED: " + faults_text(each.audit) + "."));
  }
  return fmt::format("{}\nMeasured on {}.\n{}\n{}", figures_text(report),
                     cluster_text(report.cluster), rates.text(), audits);
}

std::string live_rehearsal_text(const live_rehearsal_report& report) {
  table runs("llrrrrr");
  runs.add(
      {"partitioner", "protection", "records", "lost", "repeated", "out of order", "their keys"});
  std::string verdicts;
  for (const live_rehearsal& each : report.runs) {
    const order_audit& found = each.found;
    runs.add({shown_spec(each.partitioner), each.is_protected ? "hold and gate" : "none",
              grouped(found.records), grouped(found.lost), grouped(found.repeated),
              grouped(found.out_of_order), grouped(found.keys_out_of_order)});
    if (!each.is_protected) continue;
    const char* verdict = found.is_clean()
                              ? "with the hold and the gate, nothing was lost or out of order."
                              : "FAILED: the hold and the gate did not protect it.";
    verdicts += paragraph(
        shown_spec(each.partitioner) + ": " +
        (each.can_keep_order ? verdict
                             : "keys move between old partitions, so no gate can keep their order. "
                               "`keyway grow` refuses this growth, and lists the ways out."));
  }
  return paragraph(fmt::format(
             "Grew a scratch topic from {} to {} partitions on Kafka at {}, under two producers "
             "and "
             "a lagging group of three. Order is judged by each record's first delivery.",
             report.step.from.value(), report.step.to.value(), printable(report.cluster))) +
         '\n' + runs.text() + '\n' + verdicts;
}

std::string bench_text(const bench_report& report) {
  table alone("lrrr" + std::string(report.threads.size() - 1, 'r'));
  table producing("lrr");
  std::vector<std::string> heading{"partitioner", "ns/key", "range", "speed"};
  for (const unsigned threads : std::span(report.threads).subspan(1))
    heading.push_back(fmt::format("{} threads", threads));
  alone.add(heading);
  producing.add({"partitioner", "records/s", "partitioning"});
  for (const partitioner_cost& cost : report.costs) {
    std::vector<std::string> row{
        shown_spec(cost.spec), fmt::format("{:.1f}", cost.nanoseconds),
        fmt::format("{:.1f}-{:.1f}", cost.least_nanoseconds, cost.most_nanoseconds),
        fmt::format("{:.2f}x", report.costs.front().nanoseconds / cost.nanoseconds)};
    for (const double rate : std::span(cost.keys_per_second).subspan(1))
      row.push_back(fmt::format("{:.1f}x", rate / cost.keys_per_second.front()));
    alone.add(row);
    producing.add({shown_spec(cost.spec),
                   grouped(static_cast<std::uint64_t>(std::llround(cost.records_per_second))),
                   percent(cost.share_of_producer())});
  }
  return fmt::format(
      "{} with keys of {:.1f} bytes on average, on {}.\n\n{}"
      "speed: beside the first row; threads: on one instance, beside one thread\n"
      "builtin: librdkafka's own; by itself, its default\n\n{}{}"
      "partitioning: the share of a record's time that its ns/key is\n",
      counted(report.records, "record"), report.mean_key_size,
      counted(report.count.unsigned_value(), "partition"), alone.text(),
      paragraph("Through a producer, on " + cluster_text(report.cluster) + ':'), producing.text());
}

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

}  // namespace keyway
