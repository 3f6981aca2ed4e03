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

std::string split_text(const audit_report& report) {
  constexpr std::size_t most_rows = 10;
  constexpr std::size_t most_partitions = 8;
  const std::vector<split_key>& split = report.found.split;
  if (split.empty()) return {};
  table rows("lrll");
  rows.add({"key", "records", "partitions"});
  for (std::size_t at = 0; at < std::min(report.split_examples.size(), most_rows); ++at) {
    const split_key& each = split[at];
    rows.add({shown_key(report.split_examples[at].label()), grouped(each.records),
              each.partitions.size() > most_partitions
                  ? fmt::format("{} of them", each.partitions.size())
                  : fmt::format("{}", fmt::join(each.partitions, ", ")),
              each.schema_ids.empty()
                  ? ""
                  : fmt::format("under schema ids {}", fmt::join(each.schema_ids, ", "))});
  }
  return fmt::format("{} of {} {} on several partitions{}:\n{}\n", grouped(split.size()),
                     counted(report.found.distinct_keys, "key"), split.size() == 1 ? "is" : "are",
                     split.size() > most_rows ? " (--split-keys lists all)" : "", rows.text(2));
}

}  // namespace

std::string audit_text(const audit_report& report) {
  const audit_result& found = report.found;
  std::string text =
      paragraph(fmt::format("{}{} with {}, on {}{}.", report.is_sample ? "The newest " : "",
                            counted(found.records, "record"), counted(found.distinct_keys, "key"),
                            counted(found.count.unsigned_value(), "partition"),
                            report.topic ? " of topic " + *report.topic : ""));
  text += '\n' + writers_text(found) + '\n' + split_text(report);
  const topic_writer* leader = found.leader();
  if (leader == nullptr || found.count.value() == 1 ||
      std::ranges::any_of(found.writers, &topic_writer::may_be_switching))
    return text;
  text += producer_config_text(leader->source.spec(), config_for(leader->source, report.topic));
  const auto is_rival = [&](const topic_writer& each) {
    return &each != leader && each.count == leader->count && !each.has_ended;
  };
  if (!std::ranges::any_of(found.writers, is_rival)) return text;
  return text + paragraph(
                    "With it all producers agree. One that changes to it moves its keys once, so "
                    "stop it, let consumers catch up, and then start it with the new config.");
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

std::string split_key_line(const split_key& split) {
  const auto [text, exact] = cells_of(split.key);
  return fmt::format("{},{},{},{},{}\n", text, fmt::join(split.partitions, " "),
                     fmt::join(split.schema_ids, " "), split.records, exact);
}

}  // namespace keyway
