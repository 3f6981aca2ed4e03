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

std::string growth_finding(const topic_writer& earlier, const audit_result& found) {
  const topic_writer* later = found.leader();
  if (later == nullptr || later->count <= earlier.count) {
    return fmt::format(
        "{} wrote as if the topic did not have {}: nothing has been written since it grew, or its "
        "producers are on the old count or under a hold.",
        on_count(earlier.source, earlier.count), found.count.value());
  }
  for (const topic_writer& each : found.writers) {
    if (!each.source.ignores_keys() && earlier.count < each.count && each.count < later->count)
      later = &each;
  }
  std::string text = fmt::format("The topic has grown from {} to {} partitions.",
                                 earlier.count.value(), later->count.value());
  if (!earlier.when.is_known() || !later->when.is_known()) return text;
  if (earlier.when.last <= later->when.first)
    return text + " Producers changed over by " + utc_text(later->when.first) + '.';
  return text +
         fmt::format(
             " From {} producers used both counts for {}, so a key could go to two "
             "partitions at once.",
             utc_text(later->when.first),
             duration_text(1e-3 * static_cast<double>(earlier.when.last - later->when.first)));
}

std::string ending_finding(const topic_writer& ended, const audit_result& found) {
  const std::string name = shown_spec(ended.source.spec(), 64);
  if (!ended.successor)
    return fmt::format("{} seems to have stopped, at {}.", name, utc_text(ended.when.last));
  const topic_writer& next = found.writers[*ended.successor];
  return fmt::format(
      "Producers switched from {} to {} at {}. A key that moved then kept its order only if "
      "consumers had caught up.",
      name, shown_spec(next.source.spec(), 64), utc_text(next.when.first));
}

std::string unexplained_finding(const audit_result& found) {
  const record_group& rest = found.unexplained;
  if (!found.possible.empty()) {
    return "There are too few keys to rule out chance. They fit " +
           listed_explanations(found.possible) + '.';
  }
  const char* hint =
      "If producers have a partitioner of their own, give it as --partitioner; they may also name "
      "partitions themselves.";
  if (2 * found.scattered_records > rest.records)
    hint = "Most have a key that is on many partitions, as when a producer ignores keys.";
  else if (rest.partitions.size() == 1 && rest.records > 1)
    hint = "All are on one partition, as when a producer names it.";
  std::string text =
      fmt::format("Unexplained: no known partitioner puts {} where {}. {}",
                  counted(rest.records, "record"), rest.records == 1 ? "it is" : "they are", hint);
  if (found.unexplained_is_quiet)
    text += " That writer is quiet now, but it ran beside the others, so it may come back.";
  if (found.chance_records > 0 && rest.partitions.size() > 1) {
    text +=
        fmt::format(" If they are placed at random, about {} more agree with a writer by chance.",
                    grouped(found.chance_records));
  }
  return text;
}

// What the table's times leave open, or would hide.
std::string doubt_finding(const topic_writer& writer) {
  constexpr std::int64_t a_minute_ms = 60'000;
  const std::string name = on_count(writer.source, writer.count);
  if (writer.is_quiet) {
    return fmt::format(
        "{} has been quiet since {}, but it ran beside the present writer, so it may come back.",
        name, utc_text(writer.active_until));
  }
  if (writer.may_be_switching) {
    return name +
           " has been silent only briefly, so it is too soon to tell a switch from a second "
           "writer. Audit again later, before you change any config.";
  }
  if (writer.active_until - writer.when.last < a_minute_ms) return "";
  return fmt::format(
      "The offsets show that {} wrote until {} or later, whatever its timestamps say.", name,
      utc_text(writer.active_until));
}

std::vector<std::string> writer_findings(const audit_result& found) {
  std::vector<std::string> findings;
  std::vector<std::string> hashes;
  for (const topic_writer& each : found.writers) {
    if (const std::string doubt = doubt_finding(each); !doubt.empty()) findings.push_back(doubt);
    if (each.is_quiet && each.count < found.count) continue;
    if (each.has_ended && each.count == found.count) {
      findings.push_back(ending_finding(each, found));
    } else if (each.source.ignores_keys()) {
      findings.push_back(
          "Some producer ignores keys and takes the partitions in turn, as kafka-go does by "
          "default, so its records have no order by key.");
    } else if (each.count < found.count) {
      findings.push_back(growth_finding(each, found));
    } else {
      hashes.push_back(shown_spec(each.source.spec(), 64));
    }
  }
  if (hashes.size() > 1) {
    findings.insert(findings.begin(), "Producers disagree: " + listed(hashes) +
                                          " put the same key on different partitions.");
  }
  if (hashes.size() == 1 && found.writers.size() == 1 && found.unexplained.records == 0) {
    findings.push_back("Every key is where " + hashes.front() + " puts it.");
  }
  return findings;
}

}  // namespace

std::vector<std::string> audit_findings(const audit_result& found) {
  if (found.count.value() == 1) return {"With one partition, every partitioner agrees."};
  std::vector<std::string> findings = writer_findings(found);
  if (found.unexplained.records > 0) findings.push_back(unexplained_finding(found));
  for (const topic_writer& each : found.writers) {
    std::vector<explanation> alike = each.alike;
    // The next finding has that.
    std::erase_if(alike, [&](const explanation& other) {
      return other.source.is_elastic() && !each.source.is_elastic() && other.count == each.count &&
             other.source.options().at("base") == std::to_string(each.count.value());
    });
    if (alike.empty()) continue;
    findings.push_back(fmt::format("These keys cannot tell {} from {}.",
                                   on_count(each.source, each.count), listed_explanations(alike)));
  }
  const topic_writer* leader = found.leader();
  if (leader != nullptr && leader->count == found.count && plain_hash_of(leader->source.spec())) {
    findings.push_back(
        fmt::format("At {0} partitions, no data can tell {1} from elastic over it with base={0}.",
                    found.count.value(), leader->source.spec()));
  }
  const auto by_schema = std::ranges::count_if(
      found.split, [](const split_key& each) { return !each.schema_ids.empty(); });
  if (by_schema > 0) {
    findings.push_back(fmt::format(
        "The schema id is hashed with the key, and has split {}. Keep producers on one id for the "
        "key. The option range=5.. hashes without it, but moves most keys once.",
        counted(static_cast<std::uint64_t>(by_schema), "key")));
  }
  return findings;
}

std::string writers_text(const audit_result& found) {
  table rows("lrrrll");
  rows.add({"writer", "partitions", "records", "share"});
  std::vector<time_span> times;
  const auto add = [&](const std::string& name, const std::string& count, std::uint64_t records,
                       bool is_estimate, time_span when) {
    if (records == 0) return;
    rows.add({name, count, (is_estimate ? "~" : "") + grouped(records),
              percent(records, found.records),
              when.is_known() ? utc_text(when.first) + " to " + utc_text(when.last) : ""});
  };
  for (const topic_writer& each : found.writers) {
    add(shown_spec(each.source.spec(), 64), grouped(each.count.unsigned_value()), each.records,
        found.writers.size() > 1, each.when);
  }
  add("(no key)", "", found.keyless.records, false, found.keyless.when);
  add("(unexplained)", "", found.unexplained.records, false, found.unexplained.when);
  std::string text = rows.text();
  if (found.writers.size() > 1)
    text += "~: records on which writers agree are shared out by estimate\n";
  text += '\n';
  for (const std::string& finding : audit_findings(found)) text += paragraph(finding);
  return text;
}

std::string writers_in_brief(const audit_result& found) {
  const std::uint64_t keyed = found.records - found.keyless.records;
  std::vector<std::string> parts;
  parts.reserve(found.writers.size() + 1);
  for (const topic_writer& each : found.writers) {
    parts.push_back(
        fmt::format("{} ({})", on_count(each.source, each.count), percent(each.records, keyed)));
  }
  if (found.unexplained.records > 0)
    parts.push_back("something unknown (" + percent(found.unexplained.records, keyed) + ')');
  return listed(parts);
}

}  // namespace keyway
