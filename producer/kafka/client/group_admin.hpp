// Finds the groups that read a topic, even while their coordinators move.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kafka/client/client.hpp"

namespace keyway {

// The kind follows the group's protocol, so a Streams application on the classic protocol is a
// `consumer`.
enum class group_kind : std::uint8_t { consumer, streams, share, unknown };

struct group_members {
  std::string assignor = {};
  std::vector<std::string> names = {};
  // This maps each assigned partition of the topic to an index in `names`.
  std::map<std::int32_t, std::size_t> owners = {};
  // A group is settled while no rebalance is under way.
  bool is_settled = false;
};

// This holds what is known of one group's use of one topic.
struct topic_group {
  std::string name;
  group_kind kind = group_kind::consumer;
  std::optional<broker_address> coordinator = {};
  // Commits are indexed by partition, and are negative where the group has none.
  std::vector<std::int64_t> commits = {};
  // The members are absent if the cluster does not report them.
  std::optional<group_members> members = {};
  // A share group declares the topic in its state, and a Streams group in its topology.
  bool declares_topic = false;
  std::vector<std::string> internal_topics = {};

  [[nodiscard]] bool reads_topic() const;
};

struct group_listing {
  // Only the names, kinds and coordinators are filled in.
  std::vector<topic_group> groups;
  // A group is in no broker's list while its coordinator moves, and no error says so.
  bool is_known_whole = false;
};

// A source asks about groups, for one thread. Both calls throw std::runtime_error if a retry may
// help.
class group_source {
 public:
  group_source() = default;
  group_source(const group_source&) = delete;
  group_source& operator=(const group_source&) = delete;
  virtual ~group_source() = default;

  // Returns the groups that this user may list.
  [[nodiscard]] virtual group_listing list() = 0;
  // Fills in the rest of a listed group, whose `commits` have the topic's size. Its kind becomes
  // `unknown` if the cluster will not say whether it reads the topic.
  virtual void describe(topic_group& group) = 0;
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

// A survey changes nothing. It retries for 30 seconds, so it outlasts a coordinator's move.
class group_admin {
 public:
  using source_factory = std::function<std::unique_ptr<group_source>()>;

  group_admin(source_factory make_source, partition_count count)
      : make_source_(std::move(make_source)), count_(count) {}

  // Surveys all groups, or only the groups that are named.
  [[nodiscard]] group_survey survey(const std::optional<std::set<std::string>>& only = {});

 private:
  // Returns how many listings to take when none is known to be whole. They are a tenth of a second
  // apart, and a failed listing does not count.
  [[nodiscard]] int listings_needed(const std::set<std::string>& listed_names) const;
  // Adds to `described` the groups that it could describe, and then throws if any is left.
  void describe_all(std::vector<topic_group>& listed,
                    std::map<std::string, topic_group>& described);

  source_factory make_source_;
  partition_count count_;
  std::vector<std::unique_ptr<group_source>> sources_;
  std::optional<std::set<std::string>> last_readers_;
};

}  // namespace keyway
