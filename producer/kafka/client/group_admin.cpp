#include "kafka/client/group_admin.hpp"

#include <algorithm>

namespace keyway {

bool topic_group::reads_topic() const {
  return declares_topic || (members && !members->owners.empty()) ||
         std::ranges::any_of(commits, [](std::int64_t offset) { return offset >= 0; });
}

topic_group use_of(const cluster_group& group, const std::string& topic, partition_count count) {
  topic_group own{.name = group.name,
                  .kind = group.kind,
                  .commits = std::vector<std::int64_t>(count.unsigned_value(), -1),
                  .members = group.members,
                  .internal_topics = group.internal_topics};
  if (const auto use = group.topics.find(topic); use != group.topics.end()) {
    own.declares_topic = use->second.is_declared;
    for (const auto& [partition, offset] : use->second.commits) {
      if (count.contains(partition_id(partition)))
        own.commits[static_cast<std::size_t>(partition)] = offset;
    }
    for (const auto& [partition, owner] : use->second.owners) {
      if (own.members && count.contains(partition_id(partition)))
        own.members->owners[partition] = owner;
    }
  }
  if (group.is_withheld && (group.kind == group_kind::consumer || !own.reads_topic()))
    own.kind = group_kind::unknown;
  return own;
}

group_survey group_admin::survey(const std::optional<std::set<std::string>>& only) {
  group_census census = finder_.find(only);
  group_survey survey{.all_names = std::move(census.all_names), .gap = std::move(census.gap)};
  std::set<std::string> readers;
  for (const auto& [name, described] : census.groups) {
    topic_group group = use_of(described, topic_, count_);
    if (!group.reads_topic()) {
      if (group.kind == group_kind::unknown) survey.unknown.push_back(name);
      continue;
    }
    readers.insert(name);
    if (group.kind == group_kind::share) {
      survey.share_groups.push_back(name);
    } else {
      survey.readers.push_back(std::move(group));
    }
  }
  finder_.expect(std::move(readers));
  return survey;
}

}  // namespace keyway
