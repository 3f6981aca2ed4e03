// Watches the chosen topics and their groups. This reads no record but the state topic's.
#pragma once

#include "commands/survey/capacity.hpp"
#include "commands/survey/request.hpp"
#include "kafka/cluster/cluster_reader.hpp"
#include "kafka/topic/watch.hpp"

namespace keyway {

// Only `topic` is meaningful if the topic failed before it was watched.
struct watched_topic {
  cluster_topic topic;
  bool is_watched = false;
  std::vector<std::int64_t> starts = {};
  topic_look first = {};
  topic_look second = {};
  // These are the first offsets that are not yet five minutes old. They are asked for only if a
  // group is behind.
  std::vector<std::int64_t> recent = {};
  std::vector<group_pace> paces = {};
  growth_history growths = {};

  [[nodiscard]] live_topic progress(const record_test& has_record) const {
    return topic_between(topic.name, topic.layout, first, second, starts, has_record);
  }
};

struct observation {
  std::vector<watched_topic> topics;
  std::uint64_t internal_topics_left_out = 0;
  group_census groups;
  // These name the groups that may read the topics, but that the cluster would not describe.
  std::vector<std::string> withheld_groups;
  std::optional<unread_topic> state_failure;
  bool may_hide_topics = false;
};

[[nodiscard]] observation observe_cluster(cluster_reader& cluster, const survey_request& request,
                                          const progress_handler& on_progress);

}  // namespace keyway
