#include "commands/audit/report.hpp"

#include <fmt/format.h>

#include "base/table.hpp"
#include "base/text.hpp"
#include "findings/audit_json.hpp"
#include "findings/audit_words.hpp"
#include "keys/key_cells.hpp"
#include "loader/config_lines.hpp"
#include "placement/placement_json.hpp"

namespace keyway {
namespace {

std::string cause_of_split(const split_key& split) {
  if (!split.schema_ids.empty())
    return fmt::format("with schema ids {}", fmt::join(split.schema_ids, ", "));
  return split.is_respelled ? "with its JSON written in several ways" : "";
}

std::string split_text(const audit_report& report) {
  constexpr std::size_t most_rows = 10;
  constexpr std::size_t most_partitions = 8;
  const std::vector<split_key>& split = report.audit.split;
  if (split.empty()) return {};
  table rows("lrll");
  rows.add({"key", "records", "partitions"});
  for (std::size_t at = 0; at < std::min(report.split_examples.size(), most_rows); ++at) {
    const split_key& each = split[at];
    rows.add({shown_key(report.split_examples[at].label()), grouped(each.records),
              each.partitions.size() > most_partitions
                  ? fmt::format("{} partitions", each.partitions.size())
                  : fmt::format("{}", fmt::join(each.partitions, ", ")),
              cause_of_split(each)});
  }
  return fmt::format("{} of {} {} on several partitions{}:\n{}\n", grouped(split.size()),
                     counted(report.audit.distinct_keys, "key"), split.size() == 1 ? "is" : "are",
                     split.size() > most_rows ? " (--split-keys lists all)" : "", rows.text(2));
}

}  // namespace

std::string audit_text(const audit_report& report) {
  const audit_result& audit = report.audit;
  std::string text = paragraph(
      fmt::format("The audit read {}{}, with {}, on {}{}.", report.is_sample ? "the newest " : "",
                  counted(audit.records, "record"), counted(audit.distinct_keys, "key"),
                  counted(audit.count.unsigned_value(), "partition"),
                  report.topic ? " of topic " + *report.topic : ""));
  if (report.spelling)
    text += paragraph("It read the keys with " + report.spelling->flags() +
                      ", because only then do they fit.");
  text += '\n' + writers_text(audit) + '\n' + split_text(report);
  const topic_writer* leader = audit.leader();
  if (leader == nullptr || audit.count.value() == 1 || audit.needs_unread_times() ||
      std::ranges::any_of(audit.writers, &topic_writer::may_be_switching))
    return text;
  text += producer_config_text(leader->source.spec(),
                               config_for(leader->source, report.topic, report.clients));
  const auto is_rival = [&](const topic_writer& each) {
    return &each != leader && each.count == leader->count && !each.has_ended;
  };
  if (!std::ranges::any_of(audit.writers, is_rival)) return text;
  return text +
         paragraph(
             "With this config, all producers agree. A producer that switches to it moves "
             "its keys once. So stop that producer, let the consumers catch up, and then "
             "start it with the new config. keyway grow --drain guides you through that. For a "
             "compacted topic, or to bring each key's old records together, copy the topic "
             "with keyway repartition.");
}

std::string audit_json(const audit_report& report) {
  json object = audit_fields(report.audit);
  json examples = hot_key_fields(report.split_examples, false);
  for (std::size_t at = 0; at < examples.size(); ++at) {
    examples[at]["partitions"] = report.audit.split[at].partitions;
    examples[at]["schema_ids"] = report.audit.split[at].schema_ids;
    examples[at]["is_respelled"] = report.audit.split[at].is_respelled;
  }
  object["split_key_examples"] = std::move(examples);
  object["is_sample"] = report.is_sample;
  object["config"] = nullptr;
  object["key_flags"] = report.spelling ? json(report.spelling->flags()) : json();
  if (const topic_writer* leader = report.audit.leader();
      leader != nullptr && !report.audit.needs_unread_times()) {
    object["config"] = config_fields(config_for(leader->source, report.topic, report.clients));
    object["config"]["partitioner"] = leader->source.spec();
  }
  object["notes"] = report.notes;
  return dump(object);
}

std::string split_key_line(const split_key& split) {
  const auto [text, exact] = cells_of(split.key);
  return fmt::format("{},{},{},{},{}\n", text, fmt::join(split.partitions, " "),
                     fmt::join(split.schema_ids, " "), split.records, exact);
}

}  // namespace keyway
