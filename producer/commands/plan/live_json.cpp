#include "commands/plan/live_json.hpp"

#include "commands/plan/live_words.hpp"

namespace keyway {
namespace {

json live_partition_fields(const live_topic& topic, std::size_t at, bool weighs_bytes) {
  const live_partition& partition = topic.partitions[at];
  json fields{{"partition", at},
              {"leader", partition.leader < 0 ? json() : json(partition.leader)},
              {"rate", partition.rate},
              {"records", partition.sampled.records}};
  if (weighs_bytes) fields["bytes"] = partition.sampled.load;
  fields["top_keys"] = hot_key_fields(partition.top_keys, weighs_bytes);
  fields["top_keys_exact"] = true;
  return fields;
}

json live_group_fields(const live_group& group) {
  json fields{{"name", group.name},
              {"members", or_null(group.members)},
              {"assignor", group.assignor.empty() ? json() : json(group.assignor)},
              {"lag", group.lag()}};
  for (const live_position& each : group.positions) {
    fields["partitions"].push_back({{"lag", or_null(each.lag)},
                                    {"advance", each.advance},
                                    {"behind", each.is_behind},
                                    {"owner", or_null(each.owner)}});
  }
  return fields;
}

}  // namespace

json live_fields(const decision& plan, const live_evidence& live) {
  constexpr std::array bases{"found", "assumed", "unknown"};
  const live_topic& topic = live.topic;
  const std::vector<live_finding>& findings = plan.findings;
  const std::vector<finding_words> words = diagnosis_words(plan, live);
  const auto text = [&](std::size_t at) {
    return words[at].headline + ' ' + full_detail(words[at]);
  };
  const writer_basis basis = plan.is_writer_known() ? live.writer : writer_basis::unknown;
  json fields{{"topic", topic.name},
              {"cause", findings.empty() ? "none" : trouble_name(findings.front().cause)},
              {"text", text(0)},
              {"findings", json::array()},
              {"rate", topic.rate()},
              {"watched_seconds", topic.watched_seconds},
              {"sample_is_whole", topic.is_sample_whole},
              {"sampled_since", or_null(topic.sampled_since)},
              {"changeover", or_null(live.changeover)},
              {"writer", bases[static_cast<std::size_t>(basis)]},
              {"split_keys", live.current.written.split.size()},
              {"partitions", json::array()},
              {"groups", json::array()}};
  for (std::size_t at = 0; at < findings.size(); ++at) {
    const live_finding& found = findings[at];
    fields["findings"].push_back(
        {{"cause", trouble_name(found.cause)},
         {"text", text(at)},
         {"next", words[at].next},
         {"partitions", found.partitions},
         {"group", found.group ? json(topic.groups[*found.group].name) : json()},
         {"broker", or_null(found.broker)}});
  }
  for (std::size_t at = 0; at < topic.partitions.size(); ++at)
    fields["partitions"].push_back(live_partition_fields(topic, at, plan.stream.weighs_bytes));
  for (const live_group& group : topic.groups) fields["groups"].push_back(live_group_fields(group));
  return fields;
}

}  // namespace keyway
