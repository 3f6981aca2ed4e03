#include "commands/where/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/table.hpp"
#include "base/text.hpp"
#include "loader/equivalents.hpp"
#include "placement/placement_json.hpp"

namespace keyway {

std::string partition_text(const location& found) {
  if (found.partition) return std::to_string(found.partition->value());
  return found.failure.empty() ? "any" : "none";
}

std::string where_text(std::span<const location> locations) {
  table rows("lr");
  rows.add({"partitioner", "partition"});
  for (const location& found : locations) {
    rows.add({shown_spec(found.partitioner), partition_text(found)});
  }
  return rows.text();
}

std::string clients_text(std::span<const location> locations) {
  std::vector<std::pair<std::string, std::string>> groups;
  for (const location& found : locations) {
    const std::string partition = partition_text(found);
    const auto group =
        std::ranges::find(groups, partition, [](const auto& each) { return each.first; });
    if (group == groups.end()) {
      groups.emplace_back(partition, found.partitioner);
    } else {
      group->second += ", " + found.partitioner;
    }
  }
  table rows("rl");
  rows.add({"partition", "clients, by default"});
  for (const auto& [partition, clients] : groups) rows.add({partition, clients});

  table remedies("ll");
  remedies.add({"librdkafka", "partitioner=murmur2_random (also in confluent-kafka and kcat)"});
  remedies.add(
      {"node-rdkafka", "the same, in the topic config: the second argument of new Producer"});
  remedies.add({"sarama", "Producer.Partitioner = sarama.NewMurmur2Partitioner"});
  remedies.add({"kafka-go", "Balancer: kafka.Murmur2Balancer{}"});
  remedies.add({"kafkajs", "createPartitioner: Partitioners.DefaultPartitioner"});
  return fmt::format("{}\nTo place keys as Java does, a client's own setting is enough:\n{}{}\n",
                     rows.text(), remedies.text(2), live_topic_warning);
}

std::string where_json(std::span<const location> locations) {
  json rows = json::array();
  for (const location& found : locations) {
    json& row = rows.emplace_back(json{{"partitioner", found.partitioner},
                                       {"partition", partition_or_null(found.partition)}});
    if (!found.failure.empty()) row["error"] = found.failure;
  }
  return dump({{"results", rows}});
}

}  // namespace keyway
