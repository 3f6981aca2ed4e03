// Finds the groups that read one topic.
#pragma once

#include "kafka/client/group_finder.hpp"

namespace keyway {

// This holds what is known of one group's use of one topic.
struct topic_group {
  std::string name;
  group_kind kind = group_kind::consumer;
  // Commits are indexed by partition, and are negative where the group has none.
  std::vector<std::int64_t> commits = {};
  // The members are absent if the cluster does not report them.
  std::optional<group_members> members = {};
  // A share group declares the topic in its state, and a Streams group in its topology.
  bool declares_topic = false;
  std::vector<std::string> internal_topics = {};

  [[nodiscard]] bool reads_topic() const;
};

struct group_survey {
  // These groups commit offsets on the topic. They are sorted by name.
  std::vector<topic_group> readers = {};
  std::vector<std::string> share_groups = {};
  // The cluster does not say whether these groups read the topic.
  std::vector<std::string> unknown = {};
  // This names every group on the cluster.
  std::set<std::string> all_names = {};
  // If some groups may be missing, this says why.
  std::optional<std::string> gap = {};
};

// The result's kind is `unknown` if the cluster will not say whether the group reads the topic.
[[nodiscard]] topic_group use_of(const cluster_group& group, const std::string& topic,
                                 partition_count count);

class group_admin {
 public:
  group_admin(group_finder::source_factory make_source, std::string topic, partition_count count)
      : finder_(std::move(make_source)), topic_(std::move(topic)), count_(count) {}

  // Surveys all groups, or only the groups that are named.
  [[nodiscard]] group_survey survey(const std::optional<std::set<std::string>>& only = {});

 private:
  group_finder finder_;
  std::string topic_;
  partition_count count_;
};

}  // namespace keyway
