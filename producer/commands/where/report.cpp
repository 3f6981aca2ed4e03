#include "commands/where/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/table.hpp"
#include "base/text.hpp"
#include "loader/clients.hpp"
#include "loader/equivalents.hpp"
#include "placement/placement_json.hpp"

namespace keyway {

std::string partition_text(const location& place) {
  if (place.partition) return std::to_string(place.partition->value());
  return place.failure.empty() ? "any" : "none";
}

std::string where_text(std::span<const location> locations) {
  table rows("lr");
  rows.add({"partitioner", "partition"});
  for (const location& place : locations) {
    rows.add({shown_spec(place.partitioner), partition_text(place)});
  }
  return rows.text();
}

std::string clients_text(std::span<const location> locations) {
  std::vector<std::vector<std::string>> groups{{"partition", "clients, by default"}};
  for (const location& place : locations) {
    const std::string partition = partition_text(place);
    const auto group = std::ranges::find(groups, partition, [](const auto& row) { return row[0]; });
    if (group == groups.end()) {
      groups.push_back({partition, place.partitioner});
    } else {
      group->back() += ", " + place.partitioner;
    }
  }
  table rows("rl");
  for (const auto& group : groups) rows.add(group);

  table remedies("ll");
  remedies.add({"librdkafka", "partitioner=murmur2_random (also in confluent-kafka and kcat)"});
  remedies.add(
      {"node-rdkafka", "the same, in the topic config: the second argument of new Producer"});
  for (const kafka_client& client : kafka_clients) {
    if (client.murmur2 != nullptr && *client.murmur2 != 0)
      remedies.add({std::string(client.name), client.murmur2});
  }
  return fmt::format("{}\nTo make a client place keys as Java does, use its own setting:\n{}{}\n",
                     rows.text(), remedies.text(2), live_topic_warning);
}

std::string where_json(std::span<const location> locations) {
  json rows = json::array();
  for (const location& place : locations) {
    json& row = rows.emplace_back(json{{"partitioner", place.partitioner},
                                       {"partition", partition_or_null(place.partition)}});
    if (!place.failure.empty()) row["error"] = place.failure;
  }
  return dump({{"results", rows}});
}

}  // namespace keyway
