#include "commands/rehearse/report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "loader/spec.hpp"
#include "placement/figures.hpp"
#include "placement/placement_json.hpp"

namespace keyway {
namespace {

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
    has_elastic = has_elastic || partitioner_spec::parse(each.spec).name == "elastic";
  }
  if (!report.stream.hottest.empty()) text += hottest_table(report.stream, changes).text() + '\n';
  text += summary_table(report.stream, rows).text() + summary_legend() + '\n';
  if (!has_elastic) return text;
  return text +
         paragraph(
             "Before the topic grows, every producer of it must use elastic. So must the producers "
             "of topics that are joined with it.");
}

}  // namespace

std::string faults_text(const delivery_audit& audit) {
  return fmt::format(
      "of {}, {} were lost, {} duplicated and {} out of order. {} records that were read back had "
      "not been sent. "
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
    const order_audit& audit = each.audit;
    runs.add({shown_spec(each.partitioner), each.is_protected ? "hold and gate" : "none",
              grouped(audit.records), grouped(audit.lost), grouped(audit.repeated),
              grouped(audit.out_of_order), grouped(audit.keys_out_of_order)});
    if (!each.is_protected) continue;
    const char* verdict = audit.is_clean()
                              ? "with the hold and the gate, nothing was lost or out of order."
                              : "FAILED: the hold and the gate did not protect the records.";
    verdicts += paragraph(
        shown_spec(each.partitioner) + ": " +
        (each.can_keep_order ? verdict
                             : "keys move between old partitions, so no gate can keep their order. "
                               "`keyway grow` refuses this growth, and lists the alternatives."));
  }
  return paragraph(fmt::format(
             "Grew a scratch topic from {} to {} partitions on Kafka at {}, while two producers "
             "wrote to it and a lagging group of three consumers read it. Only a record's first "
             "delivery counts for order.",
             report.step.from.value(), report.step.to.value(), printable(report.cluster))) +
         '\n' + runs.text() + '\n' + verdicts;
}

std::string rehearsal_json(const rehearsal_report& report) {
  json rows = json::array();
  json audits = json::array();
  for (const rehearsal_result& each : report.rehearsals) {
    for (std::size_t phase = 0; phase < each.runs.size(); ++phase) {
      const std::vector<placement>& placements = each.measured.placements;
      const auto start = phase == 0 ? std::nullopt : std::optional(placements[0].count());
      rows.emplace_back(row_fields(each.measured.partitioner, placements[phase], start))
          .update(run_fields(each.runs[phase]));
      if (each.spec != each.measured.partitioner) rows.back()["spec"] = each.spec;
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
                              {"records", each.audit.records},
                              {"lost", each.audit.lost},
                              {"repeated", each.audit.repeated},
                              {"out_of_order", each.audit.out_of_order},
                              {"keys_out_of_order", each.audit.keys_out_of_order}});
  }
  return dump(object);
}

}  // namespace keyway
