// Describes what the user wants surveyed.
#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "loader/partitioner.hpp"
#include "placement/placement.hpp"

namespace keyway {

// Makes the commands that the findings name, with the flags that they need from this survey.
struct next_commands {
  std::vector<std::string> cluster;
  std::vector<std::string> state_topic;

  [[nodiscard]] std::string on(std::string_view command, const std::string& topic,
                               std::string_view flags = "") const;
  // This command only plans the copy.
  [[nodiscard]] std::string copy(const std::string& topic, std::int32_t partitions,
                                 const std::optional<partitioner>& placer) const;
};

struct survey_request {
  std::set<std::string> named;
  // This is empty unless the user gave a pattern.
  std::function<bool(const std::string&)> matches;
  bool includes_internal = false;
  std::vector<std::vector<std::string>> joins;
  std::vector<std::string> partitioners;  // The first is the one that is expected.
  std::string state_topic;
  std::uint64_t most_offsets = 0;  // This limits each topic's sample.
  std::optional<std::chrono::milliseconds> watch;
  bool has_registry = false;
  // This fills in how the keys are shown. Any thread may call it.
  std::function<void(const std::vector<hot_key*>&, const std::string& topic)> decode_keys =
      [](const auto&, const auto&) {};
  // This returns none if it cannot tell. Any thread may call it.
  std::function<std::optional<bool>(const std::string&)> is_compacted;
  next_commands next;

  [[nodiscard]] bool is_joined(const std::string& topic) const;
};

[[nodiscard]] bool may_be_of_streams(const std::string& topic);

// Returns true for the topics that Kafka and its tools keep for themselves. `groups` names the
// cluster's groups, since a Streams application's topics start with its group's name.
[[nodiscard]] bool is_internal_topic(const std::string& topic, const std::set<std::string>& groups);

}  // namespace keyway
