#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kafka/client.hpp"

namespace keyway {

// By partition; negative where nothing is committed.
using committed_offsets = std::vector<std::int64_t>;

struct group_members {
  std::string assignor;
  std::vector<std::string> names;
  std::map<std::int32_t, std::size_t> owners;  // of the topic's partitions, as indexes of `names`
};

// Asks about the consumer groups of one topic, and changes nothing. What the cluster does not tell
// is left out, with a note.
class group_admin {
 public:
  // For a group whose members librdkafka does not know.
  using second_source = std::function<std::optional<group_members>(const std::string& group)>;

  group_admin(const client& asker, std::string topic, partition_count count,
              second_source describe = {})
      : client_(&asker), topic_(std::move(topic)), count_(count), describe_(std::move(describe)) {}

  // Those that have committed on the topic, or own a partition of it, by name.
  [[nodiscard]] std::vector<std::string> readers();
  // Of those that have committed on the topic.
  [[nodiscard]] std::map<std::string, committed_offsets> commits(
      const std::vector<std::string>& groups);
  // Of those whose members are known.
  [[nodiscard]] std::map<std::string, group_members> members(
      const std::vector<std::string>& groups);

  [[nodiscard]] const std::optional<std::string>& note() const noexcept { return note_; }

 private:
  using request =
      std::function<void(std::size_t, const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>;

  [[nodiscard]] std::vector<std::string> all_groups();
  void ask(std::size_t requests, const request& send,
           const std::function<void(const rd_kafka_event_t*)>& take);
  void note_failure(const char* cause);

  const client* client_;
  std::string topic_;
  partition_count count_;
  second_source describe_;
  std::optional<std::string> note_;
};

}  // namespace keyway
