// Finds a cluster's groups and what they read, even while their coordinators move.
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
  // In a topic_group, this maps each assigned partition of the topic to an index in `names`.
  std::map<std::int32_t, std::size_t> owners = {};
  // A group is settled while no rebalance is under way.
  bool is_settled = false;
};

struct topic_use {
  std::map<std::int32_t, std::int64_t> commits;
  std::map<std::int32_t, std::size_t> owners;
  // A share group declares the topic in its state, and a Streams group in its topology.
  bool is_declared = false;
};

struct cluster_group {
  std::string name;
  group_kind kind = group_kind::consumer;
  std::optional<broker_address> coordinator = {};
  // The members are absent if the cluster does not report them.
  std::optional<group_members> members = {};
  std::map<std::string, topic_use> topics = {};
  std::vector<std::string> internal_topics = {};
  // The cluster refused a question about the group, so it may read other topics too.
  bool is_withheld = false;
};

struct group_listing {
  // Only the names, kinds and coordinators are filled in.
  std::vector<cluster_group> groups;
  // A group is in no broker's list while its coordinator moves, and no error says so.
  bool is_known_whole = false;
  // This user may not describe every group, and Kafka may list only those that the user may.
  bool is_restricted = false;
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
  // Fills in the rest of a listed group.
  virtual void describe(cluster_group& group) = 0;
};

struct group_census {
  std::map<std::string, cluster_group> groups = {};
  // This names every group on the cluster, even those that were not asked about.
  std::set<std::string> all_names = {};
  // If some groups may be missing, this says why.
  std::optional<std::string> gap = {};
  bool is_restricted = false;
};

// A search changes nothing. It retries for 30 seconds, so it outlasts a coordinator's move.
class group_finder {
 public:
  using source_factory = std::function<std::unique_ptr<group_source>()>;

  explicit group_finder(source_factory make_source) : make_source_(std::move(make_source)) {}

  // Describes all groups, or only the groups that are named.
  [[nodiscard]] group_census find(const std::optional<std::set<std::string>>& only = {});

  // A later search is quick if it lists these groups, and otherwise looks for them for longer.
  void expect(std::set<std::string> names) { expected_ = std::move(names); }

 private:
  // Returns how many listings to take when none is known to be whole. They are a tenth of a second
  // apart, and a failed listing does not count.
  [[nodiscard]] int listings_needed(const std::set<std::string>& listed_names) const;
  // Adds to `described` the groups that it could describe, and then throws if any is left.
  void describe_all(std::vector<cluster_group>& listed,
                    std::map<std::string, cluster_group>& described);

  source_factory make_source_;
  std::vector<std::unique_ptr<group_source>> sources_;
  std::optional<std::set<std::string>> expected_;
};

}  // namespace keyway
