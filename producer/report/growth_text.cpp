#include "report/growth_text.hpp"

#include <fmt/core.h>

#include "decode/calendar.hpp"
#include "report/audit_text.hpp"
#include "report/decision_tables.hpp"
#include "report/growth_words.hpp"
#include "report/table.hpp"
#include "report/text.hpp"

namespace keyway {
namespace {

std::string list_item(const std::string& mark, const std::string& text) {
  return paragraph(text, 5).replace(2, mark.size(), mark);
}

std::string moves_words(const growth_plan& plan) {
  const relocation& moved = plan.moves.moved;
  if (plan.source.ignores_keys()) return "It ignores keys, so there is no order by key to keep.";
  const char* verdict = plan.keeps_order ? "A gate can keep order." : "A gate cannot keep order.";
  if (plan.moves.keys == 0) return std::string("There is no key to plan on. ") + verdict;
  return fmt::format(
      "{} of {} move ({}), with {} of their records; {} of them between old "
      "partitions. {}",
      grouped(moved.keys), counted(plan.moves.keys, "key"), percent(moved.keys, plan.moves.keys),
      percent(moved.records, plan.moves.records),
      moved.keys_between_old == 0 ? "none" : grouped(moved.keys_between_old), verdict);
}

std::string draining_groups_text(const live_topic& topic) {
  if (topic.groups.empty()) return "No consumer group reads the topic.\n";
  table rows("lrrl");
  rows.add({"group", "members", "lag", "time to drain"});
  std::string footnote;
  for (const live_group& group : topic.groups) {
    const auto seconds = seconds_to_drain(group, topic);
    std::string lag = grouped(group.lag());
    if (group.uncommitted() > 0) {
      lag += " + " + grouped(group.uncommitted());
      footnote = "After + is what partitions with no commit hold. `latest` may have skipped it.\n";
    }
    rows.add({shown_key(group.name), group.members ? grouped(group.members->size()) : "?", lag,
              seconds ? duration_text(*seconds) : "unknown: it did not commit"});
  }
  return rows.text() + footnote;
}

std::string phase_words(const growth_status& status, const growth_terms& growth) {
  const std::string changeover =
      growth.drains()
          ? ""
          : " Producers change over at " + utc_text(growth.hold_until.value_or(0), true) + '.';
  switch (growth.state.phase) {
    case growth_phase::pending:
    case growth_phase::adding:
      if (status.count != growth.state.from)
        return "Unless grow is running, run it again with --execute.";
      if (status.has_missed_its_time()) return "No partition was added in time.";
      return "The partitions are yet to be added" +
             (growth.drains() ? "." : ", before " + utc_text(growth.add_by()) + '.') + changeover +
             " Unless grow is running, run it again with --execute.";
    case growth_phase::added:
      return "The partitions are there, and gated." + changeover +
             " Unless grow is running, run it "
             "again with --execute" +
             (growth.drains() ? "." : ", to seal at " + utc_text(growth.seal_at()) + '.');
    case growth_phase::sealed:
      return "The barrier was set at " + utc_text(growth.sealed_at.value_or(0)) +
             (growth.drains() ? ". Start the producers again."
                              : ". The hold's line may be removed; the others stay.");
    case growth_phase::aborted:
      return growth.is_external ? "Make sure that your tool does not add the partitions now."
                                : "No partition was added. Any hold may be removed.";
    default:
      return "Its gates are open, whatever the groups have committed.";
  }
}

}  // namespace

std::string growth_plan_text(const growth_plan& plan, const growth_terms& terms) {
  std::string text;
  if (plan.written.records > 0) {
    text += fmt::format(
        "Who wrote {}{} of topic {}:\n{}\n", plan.live.is_sample_whole ? "the " : "the newest ",
        counted(plan.written.records, "record"), plan.live.name, writers_text(plan.written));
  }
  text += paragraph(fmt::format("From {} to {} partitions under {}: {}", plan.step.from.value(),
                                plan.step.to.value(), shown_spec(held_spec(plan.source, {}), 80),
                                moves_words(plan)));
  text += '\n' + draining_groups_text(plan.live) + "\nRisks:\n";
  for (const growth_risk& risk : growth_risks(plan, terms))
    text += list_item(risk.stops ? "!!" : "-", printable(risk.text));
  text += "\nSteps:\n";
  int number = 0;
  for (const std::string& step : growth_steps(terms))
    text += list_item(fmt::format("{}.", ++number), step);
  return text + '\n';
}

std::string deployment_text(const partitioner& source, const growth_terms& terms,
                            const std::string& topic, const std::string& state_topic) {
  std::string text = producer_config_text(source.spec(), held_config(source, terms, topic));
  if (terms.drains()) return text + '\n';
  text +=
      "Consumers: keyway.gate=true in keyway::reader, io.keyway.GrowthGate in Java, or the Python\n"
      "recipe (docs/gates.md)";
  return text +
         (state_topic == default_state_topic ? "" : ", with the state topic " + state_topic) +
         ".\n\n";
}

std::string growth_status_text(const growth_status& status) {
  std::string text = fmt::format("Topic {} has {}. ", status.topic,
                                 counted(static_cast<std::uint64_t>(status.count), "partition"));
  if (!status.growth) return text + "No growth of it is on record.\n";
  const growth_state& state = status.growth->state;
  text = paragraph(fmt::format("{}Its growth from {} to {} is {}. {}", text, state.from, state.to,
                               state.phase_name(), phase_words(status, *status.growth)));
  table rows("lrrl");
  rows.add({"group", "members", state.is_under_way() ? "to the end" : "to the barrier", "gates"});
  for (const group_distance& group : status.groups) {
    const auto farthest =
        std::ranges::max_element(group.offsets_to_go) - group.offsets_to_go.begin();
    std::string gates = state.is_under_way() || group.total() > 0 ? "shut" : "open";
    if (group.total() > 0) gates += fmt::format("; most is on partition {}", farthest);
    rows.add({shown_key(group.name), group.members ? grouped(*group.members) : "?",
              grouped(group.total()), gates});
  }
  if (!status.groups.empty()) text += '\n' + rows.text();
  if (status.late && status.late->checked_records == 0) {
    text += "\nNo record has passed the barrier yet: look for stragglers later, with --status.\n";
  } else if (status.late && status.late->records == 0) {
    text += fmt::format("\nNo misplaced key is among the {} past the barrier.\n",
                        counted(status.late->checked_records, "record"));
  }
  return text;
}

}  // namespace keyway
