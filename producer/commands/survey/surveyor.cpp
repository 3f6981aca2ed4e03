#include "commands/survey/surveyor.hpp"

#include <fmt/core.h>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "commands/survey/finding_texts.hpp"
#include "commands/survey/topic_verdict.hpp"

namespace keyway {
namespace {

// This lists, for each group, the indexes of the surveyed topics that it reads.
using topics_by_group = std::map<std::string, std::vector<std::size_t>>;

topics_by_group topics_read(const observation& seen) {
  topics_by_group groups;
  for (std::size_t at = 0; at < seen.topics.size(); ++at) {
    for (const topic_group& group : seen.topics[at].second.groups.readers)
      groups[group.name].push_back(at);
  }
  return groups;
}

// Each pair has the first group that reads both topics, or none if the user says they are joined.
std::map<topic_pair, std::optional<std::string>> pairs_to_compare(const observation& seen,
                                                                  const topics_by_group& groups,
                                                                  const survey_request& request) {
  std::map<topic_pair, std::optional<std::string>> pairs;
  const auto add = [&](const std::vector<std::size_t>& topics,
                       const std::optional<std::string>& group) {
    for (const std::size_t one : topics) {
      for (const std::size_t other : topics) {
        if (one < other) pairs.try_emplace({one, other}, group);
      }
    }
  };
  for (const std::vector<std::string>& join : request.joins) {
    std::vector<std::size_t> topics;
    for (std::size_t at = 0; at < seen.topics.size(); ++at) {
      if (std::ranges::count(join, seen.topics[at].topic.name) > 0) topics.push_back(at);
    }
    add(topics, std::nullopt);
  }
  for (const auto& [group, topics] : groups) {
    if (topics.size() <= most_joined_topics) add(topics, group);
  }
  return pairs;
}

// The finding goes to the widest of the group's topics.
void add_idle_consumers(const observation& seen, const topics_by_group& groups,
                        const next_commands& next, std::span<topic_row> rows) {
  for (const auto& [name, topics] : groups) {
    const cluster_group& group = seen.groups.groups.at(name);
    if (!group.members || !group.members->is_settled) continue;
    std::set<std::size_t> busy;
    for (const auto& [topic, use] : group.topics) {
      for (const auto& [partition, owner] : use.owners) busy.insert(owner);
    }
    const std::size_t members = group.members->names.size();
    if (busy.empty() || busy.size() >= members) continue;
    topic_row& row =
        rows[std::ranges::max(topics, {}, [&](std::size_t at) { return rows[at].partitions; })];
    row.findings.push_back({.kind = "idle_consumers",
                            .text = idle_consumers_text(name, members - busy.size(), members),
                            .next = next.on("plan", row.name),
                            .group = name});
  }
}

cluster_size size_of(const cluster_view& listing) {
  cluster_size size;
  for (const auto& [broker, address] : listing.brokers) size.replicas_per_broker[broker] = 0;
  for (const auto& [name, topic] : listing.topics) {
    if (!topic.layout) continue;
    ++size.topics;
    size.partitions += topic.layout->replicas.size();
    for (const std::vector<std::int32_t>& replicas : topic.layout->replicas) {
      for (const std::int32_t broker : replicas) ++size.replicas_per_broker[broker];
    }
  }
  return size;
}

// Says what the survey could not see, apart from single topics.
std::vector<survey_finding> blind_spots(const observation& seen, const topics_by_group& groups,
                                        std::span<const sample_plan> plans,
                                        const survey_request& request) {
  std::vector<survey_finding> findings;
  const auto add = [&](bool is_warning, const std::string& text) {
    findings.push_back({.kind = std::string(not_read_kind),
                        .level = is_warning ? severity::warning : severity::info,
                        .text = printable(text)});
  };
  if (seen.topics.empty()) {
    add(request.matches || seen.may_hide_topics,
        request.matches ? "No topic matches --topics, which must match a whole name."
                        : "There is no topic to survey.");
  }
  if (seen.may_hide_topics) {
    add(false,
        "This user may not describe every topic. Kafka leaves the others out of its list, so the "
        "survey may lack some.");
  }
  if (seen.groups.is_restricted) {
    add(false,
        "This user may not describe every group. Kafka may leave the others out of its list, so "
        "their lag and their joins may be missing.");
  }
  if (seen.groups.gap) add(true, "The groups are incomplete, because " + *seen.groups.gap + '.');
  if (!seen.withheld_groups.empty()) {
    add(true,
        "The cluster would not say all that these groups read: " + some_of(seen.withheld_groups) +
            ". Ask for the Describe permission on them and on their topics.");
  }
  if (seen.state_failure) {
    const unread_cause cause = seen.state_failure->cause;
    add(cause != unread_cause::not_describable,
        fmt::format("The state topic {} was not read, so an unfinished growth would not show. {}",
                    request.state_topic, words_of(*seen.state_failure).text));
  }
  std::vector<std::string> wide;
  for (const auto& [group, topics] : groups) {
    if (topics.size() > most_joined_topics) wide.push_back(group);
  }
  if (!wide.empty()) {
    add(false,
        fmt::format("These groups read more than {} topics, so they were taken for sinks, and "
                    "their topics were not compared: {}. Name any joined topics with --join.",
                    most_joined_topics, some_of(wide)));
  }
  if (const auto cut = std::ranges::count_if(plans, &sample_plan::is_cut_by_budget); cut > 0) {
    add(false, fmt::format("--max-bytes shortened the sample of {}. A smaller sample shows less.",
                           counted(static_cast<std::uint64_t>(cut), "topic")));
  }
  return findings;
}

}  // namespace

survey_result survey_cluster(cluster_reader& cluster, const survey_request& request,
                             const progress_handler& on_progress) {
  constexpr unsigned most_threads = 4;
  observation seen = observe_cluster(cluster, request, on_progress);
  const topics_by_group groups = topics_read(seen);
  const auto pairs = pairs_to_compare(seen, groups, request);
  std::set<std::size_t> paired;
  for (const auto& [pair, group] : pairs) paired.insert({pair.one, pair.other});
  const std::vector<sample_plan> plans =
      plan_samples(cluster, seen.topics, request.most_offsets, on_progress);

  survey_result result;
  result.topics.resize(plans.size());
  std::vector<key_map> maps(plans.size());
  for (std::size_t first = 0; first < plans.size();) {
    const auto wave = std::span(plans).subspan(first, next_wave(std::span(plans).subspan(first)));
    const std::vector<record_sample> samples = read_samples(cluster, wave, [&] {
      on_progress({.stage = "reading samples",
                   .records = result.records_read,
                   .share = share_of(first, plans.size())});
    });
    share_out(std::min(usable_cores(), most_threads), wave.size(), [&](unsigned, std::size_t at) {
      judged_topic judged =
          judge_topic(wave[at], samples[at], request, paired.contains(first + at));
      result.topics[first + at] = std::move(judged.row);
      maps[first + at] = std::move(judged.keys);
    });
    for (const record_sample& sample : samples) result.records_read += sample.records();
    first += wave.size();
  }
  for (const auto& [pair, group] : pairs)
    judge_pair(pair, group, maps, result.topics, request.next);
  add_idle_consumers(seen, groups, request.next, result.topics);

  result.size = size_of(cluster.listing());
  result.findings = blind_spots(seen, groups, plans, request);
  result.findings.push_back({.kind = "partition_total", .text = size_text(result.size)});
  result.internal_topics_left_out = seen.internal_topics_left_out;
  result.bytes_read = cluster.bytes_read();
  result.put_worst_first();
  return result;
}

}  // namespace keyway
