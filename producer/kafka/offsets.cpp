#include "kafka/offsets.hpp"

#include <fmt/core.h>

#include <numeric>
#include <span>
#include <thread>

#include "kafka/interrupt.hpp"

namespace keyway {

std::vector<std::int32_t> all_partitions(partition_count count) {
  std::vector<std::int32_t> partitions(count.unsigned_value());
  std::iota(partitions.begin(), partitions.end(), 0);
  return partitions;
}

offsets_answer try_offsets_at(const client& asker, const std::string& topic,
                              const std::vector<std::int32_t>& partitions, std::int64_t time) {
  const partition_list asked(
      rd_kafka_topic_partition_list_new(static_cast<int>(partitions.size())));
  for (const std::int32_t partition : partitions)
    rd_kafka_topic_partition_list_add(asked.get(), topic.c_str(), partition)->offset = time;
  offsets_answer answer{.offsets = {},
                        .error = rd_kafka_offsets_for_times(asker.get(), asked.get(), 5000)};
  for (const rd_kafka_topic_partition_t& each : std::span(asked->elems, partitions.size())) {
    answer.offsets.push_back(each.offset);
    if (each.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      answer.error = each.err;
    } else if (time < 0 && each.offset < 0 && answer.error == RD_KAFKA_RESP_ERR_NO_ERROR) {
      answer.error = RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    }
  }
  return answer;
}

std::vector<std::int64_t> offsets_at(const client& asker, const std::string& topic,
                                     const std::vector<std::int32_t>& partitions,
                                     std::int64_t time) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 15s;
  while (true) {
    auto [offsets, error] = try_offsets_at(asker, topic, partitions, time);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return std::move(offsets);
    throw_if_interrupted();
    if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
        std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(
          fmt::format("cannot get the offsets of topic {}: {}; check its leaders and its ACLs",
                      topic, rd_kafka_err2str(error)));
    }
    std::this_thread::sleep_for(200ms);
  }
}

}  // namespace keyway
