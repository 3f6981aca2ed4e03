#include "findings/audit_words.hpp"

#include <fmt/format.h>

#include "base/calendar.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "loader/equivalents.hpp"

namespace keyway {
namespace {

std::string on_count(const partitioner& source, partition_count count) {
  return fmt::format("{} on {} partitions", shown_spec(source.spec(), 64), count.value());
}

std::string listed_explanations(const std::vector<explanation>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const explanation& each : all) names.push_back(on_count(each.source, each.count));
  return listed(names);
}

std::string growth_finding(const topic_writer& earlier, const audit_result& audit) {
  const topic_writer* later = audit.leader();
  if (later == nullptr || later->count <= earlier.count) {
    return fmt::format(
        "The records were placed by {}, but the topic has {}. Either nothing has been written "
        "since the topic grew, or its producers still use the old count or have a hold.",
        on_count(earlier.source, earlier.count), audit.count.value());
  }
  for (const topic_writer& each : audit.writers) {
    if (!each.source.ignores_keys() && earlier.count < each.count && each.count < later->count)
      later = &each;
  }
  std::string text = fmt::format("The topic has grown from {} to {} partitions.",
                                 earlier.count.value(), later->count.value());
  if (!earlier.when.is_known() || !later->when.is_known()) return text;
  if (earlier.when.last <= later->when.first)
    return text + " The producers were using the new count by " + utc_text(later->when.first) + '.';
  return text +
         fmt::format(
             " Starting at {}, the producers used both counts for {}, so a key could go to two "
             "partitions at once.",
             utc_text(later->when.first),
             duration_text(1e-3 * static_cast<double>(earlier.when.last - later->when.first)));
}

std::string ending_finding(const topic_writer& ended, const audit_result& audit) {
  const std::string name = shown_spec(ended.source.spec(), 64);
  if (!ended.successor)
    return fmt::format("{} seems to have stopped, at {}.", name, utc_text(ended.when.last));
  const topic_writer& next = audit.writers[*ended.successor];
  return fmt::format(
      "Producers switched from {} to {} at {}. A key that moved then kept its order only if "
      "consumers had caught up.",
      name, shown_spec(next.source.spec(), 64), utc_text(next.when.first));
}

std::string unexplained_finding(const audit_result& audit) {
  const record_group& rest = audit.unexplained;
  if (!audit.possible.empty()) {
    return "There are too few keys to identify the partitioner for certain. The keys fit " +
           listed_explanations(audit.possible) + '.';
  }
  const char* hint =
      "If the producers have a custom partitioner, give it as --partitioner. They may also set the "
      "partition explicitly.";
  if (2 * audit.scattered_records > rest.records)
    hint =
        "Most of them have a key that is on many partitions, which suggests that a producer "
        "ignores keys.";
  else if (rest.partitions.size() == 1 && rest.records > 1)
    hint = "They are all on one partition, which suggests that a producer sets it explicitly.";
  std::string text =
      fmt::format("Unexplained: no known partitioner puts {} where {}. {}",
                  counted(rest.records, "record"), rest.records == 1 ? "it is" : "they are", hint);
  if (audit.unexplained_is_quiet)
    text +=
        " Their writer is quiet now. It ran at the same time as the other writers, so it may come "
        "back.";
  if (audit.chance_records > 0 && rest.partitions.size() > 1) {
    text += fmt::format(
        " If their writer places records at random, it also wrote about {} records that match a "
        "known writer by chance.",
        grouped(audit.chance_records));
  }
  return text;
}

// Returns a sentence if the times in the table could mislead about this writer.
std::string doubt_finding(const topic_writer& writer) {
  constexpr std::int64_t a_minute_ms = 60'000;
  const std::string name = on_count(writer.source, writer.count);
  if (writer.is_quiet) {
    return fmt::format(
        "{} has been quiet since {}. It ran at the same time as the current writer, so it may come "
        "back.",
        name, utc_text(writer.active_until));
  }
  if (writer.may_be_switching) {
    return name +
           " has been silent only briefly, so it is too soon to tell a switch from a second "
           "writer. Audit again later, before you change any config.";
  }
  if (writer.active_until - writer.when.last < a_minute_ms) return "";
  return fmt::format(
      "The offsets show that {} wrote until {} or later, although its timestamps are older.", name,
      utc_text(writer.active_until));
}

std::vector<std::string> writer_findings(const audit_result& audit) {
  std::vector<std::string> findings;
  std::vector<std::string> hashes;
  for (const topic_writer& each : audit.writers) {
    if (const std::string doubt = doubt_finding(each); !doubt.empty()) findings.push_back(doubt);
    if (each.is_quiet && each.count < audit.count) continue;
    if (each.has_ended && each.count == audit.count) {
      findings.push_back(ending_finding(each, audit));
    } else if (each.source.ignores_keys()) {
      findings.push_back(
          "A producer ignores keys and writes to the partitions in turn, as kafka-go does by "
          "default. Its records are not ordered by key.");
    } else if (each.count < audit.count) {
      findings.push_back(growth_finding(each, audit));
    } else {
      hashes.push_back(shown_spec(each.source.spec(), 64));
    }
  }
  if (audit.needs_unread_times()) {
    findings.insert(findings.begin(),
                    "The records' times could not be used. So the audit cannot tell a past switch "
                    "from producers that disagree now, and gives no config.");
  } else if (hashes.size() > 1) {
    findings.insert(findings.begin(), "Producers disagree: " + listed(hashes) +
                                          " put the same key on different partitions.");
  }
  if (hashes.size() == 1 && audit.writers.size() == 1 && audit.unexplained.records == 0) {
    findings.push_back("Every key is where " + hashes.front() + " puts it.");
  }
  return findings;
}

}  // namespace

std::vector<std::string> audit_findings(const audit_result& audit) {
  if (audit.count.value() == 1) return {"With one partition, every partitioner agrees."};
  std::vector<std::string> findings = writer_findings(audit);
  if (audit.unexplained.records > 0) findings.push_back(unexplained_finding(audit));
  for (const topic_writer& each : audit.writers) {
    std::vector<explanation> alike = each.alike;
    // The next finding covers `elastic` at this base.
    std::erase_if(alike, [&](const explanation& other) {
      return other.source.is_elastic() && !each.source.is_elastic() && other.count == each.count &&
             other.source.options().at("base") == std::to_string(each.count.value());
    });
    if (alike.empty()) continue;
    findings.push_back(
        fmt::format("The keys that fit {} also fit {}, so the audit cannot tell them apart.",
                    on_count(each.source, each.count), listed_explanations(alike)));
  }
  const topic_writer* leader = audit.leader();
  if (leader != nullptr && leader->count == audit.count && plain_hash_of(leader->source.spec())) {
    findings.push_back(
        fmt::format("The producers could also be using elastic with the hash {1} and base={0}, "
                    "which places keys in the same way until the topic grows.",
                    audit.count.value(), leader->source.spec()));
  }
  if (const std::uint64_t keys = audit.keys_split_by_schema(); keys > 0) {
    findings.push_back(
        fmt::format("The schema id is hashed with the key, and different ids have split {}. Keep "
                    "the producers on one schema id for the key. The option range=5.. leaves the "
                    "id out of the hash, but moves most keys once.",
                    counted(keys, "key")));
  }
  if (const std::uint64_t keys = audit.keys_split_by_json(); keys > 0) {
    findings.push_back(fmt::format(
        "Producers write the same JSON key with its members in different orders, or with different "
        "spacing, and that has split {}. Kafka hashes the bytes, so make them all write it the "
        "same way.",
        counted(keys, "key")));
  }
  return findings;
}

std::string writers_text(const audit_result& audit) {
  table rows("lrrrll");
  rows.add({"writer", "partitions", "records", "share",
            audit.when.is_known() ? "first and last record" : ""});

  const auto add = [&](const std::string& name, const std::string& count, std::uint64_t records,
                       bool is_estimate, time_span when) {
    if (records == 0) return;
    rows.add({name, count, (is_estimate ? "~" : "") + grouped(records),
              percent(records, audit.records),
              when.is_known() ? utc_text(when.first) + " to " + utc_text(when.last) : ""});
  };
  for (const topic_writer& each : audit.writers) {
    add(shown_spec(each.source.spec(), 64), grouped(each.count.unsigned_value()), each.records,
        audit.writers.size() > 1, each.when);
  }
  add("(no key)", "", audit.keyless.records, false, audit.keyless.when);
  add("(unexplained)", "", audit.unexplained.records, false, audit.unexplained.when);
  std::string text =
      rows.text() +
      "A writer is a partitioner and a partition count that would put records where they are.\n";
  if (audit.writers.size() > 1)
    text += "~ marks an estimate, because some records are where several writers would put them.\n";
  text += '\n';
  for (const std::string& finding : audit_findings(audit)) text += paragraph(finding);
  return text;
}

std::string writers_in_brief(const audit_result& audit) {
  const std::uint64_t keyed = audit.records - audit.keyless.records;
  std::vector<std::string> parts;
  parts.reserve(audit.writers.size() + 1);
  for (const topic_writer& each : audit.writers) {
    parts.push_back(
        fmt::format("{} ({})", on_count(each.source, each.count), percent(each.records, keyed)));
  }
  if (audit.unexplained.records > 0)
    parts.push_back("an unknown partitioner (" + percent(audit.unexplained.records, keyed) + ')');
  return listed(parts);
}

}  // namespace keyway
