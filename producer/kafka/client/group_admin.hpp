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

// By the group's protocol. A Streams application on the classic protocol is a `consumer`.
enum class group_kind : std::uint8_t { consumer, streams, share, unknown };

struct group_members {
  std::string assignor = {};
  std::vector<std::string> names = {};
  std::map<std::int32_t, std::size_t> owners = {};  // of the topic's partitions, in `names`
  bool is_settled = false;                          // no rebalance is under way
};

// One group, as it bears on one topic.
struct topic_group {
  std::string name;
  group_kind kind = group_kind::consumer;
  std::optional<broker_address> coordinator = {};
  std::vector<std::int64_t> commits = {};         // by partition; negative where there is none
  std::optional<group_members> members = {};      // none if the cluster does not tell
  bool declares_topic = false;                    // in a share group's state, or in a topology
  std::vector<std::string> internal_topics = {};  // of that topology

  [[nodiscard]] bool reads_topic() const;
};

struct group_listing {
  std::vector<topic_group> groups;  // with their names, kinds and coordinators
  // A group is in no broker's list while its coordinator moves, and no error says so.
  bool is_known_whole = false;
};

// One way to ask about groups, for one thread. Both calls throw std::runtime_error where asking
// again may help.
class group_source {
 public:
  group_source() = default;
  group_source(const group_source&) = delete;
  group_source& operator=(const group_source&) = delete;
  virtual ~group_source() = default;

  // The groups that this user may list.
  [[nodiscard]] virtual group_listing list() = 0;
  // Fills in the rest of a listed group, whose `commits` have the topic's size. Its kind becomes
  // `unknown` if the cluster will not say whether it reads the topic.
  virtual void describe(topic_group& group) = 0;
};

struct group_survey {
  std::vector<topic_group> readers = {};  // that commit offsets, by name
  std::vector<std::string> share_groups = {};
  std::vector<std::string> unknown = {};  // which may or may not read the topic
  std::set<std::string> all_names = {};   // on the cluster
  std::optional<std::string> gap = {};    // why some groups may be missing
};

// Asks about the groups of one topic, and changes nothing. It tries for 30 seconds, so coordinators
// may move meanwhile.
class group_admin {
 public:
  using source_factory = std::function<std::unique_ptr<group_source>()>;

  group_admin(source_factory make_source, partition_count count)
      : make_source_(std::move(make_source)), count_(count) {}

  // Of all groups, or only of those named.
  [[nodiscard]] group_survey survey(const std::optional<std::set<std::string>>& only = {});

 private:
  // Where no listing is known to be whole. They are a tenth of a second apart, and one that fails
  // does not count.
  [[nodiscard]] int listings_needed(const std::set<std::string>& seen) const;
  // Adds to `described` the groups that it could describe, and then throws if any is left.
  void describe_all(std::vector<topic_group>& listed,
                    std::map<std::string, topic_group>& described);

  source_factory make_source_;
  partition_count count_;
  std::vector<std::unique_ptr<group_source>> sources_;
  std::optional<std::set<std::string>> last_readers_;
};

}  // namespace keyway
