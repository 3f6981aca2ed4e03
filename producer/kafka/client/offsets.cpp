#include "kafka/client/offsets.hpp"

#include <fmt/core.h>

#include <numeric>
#include <thread>

#include "base/interrupt.hpp"

namespace keyway {

std::vector<std::int32_t> all_partitions(partition_count count) {
  std::vector<std::int32_t> partitions(count.unsigned_value());
  std::iota(partitions.begin(), partitions.end(), 0);
  return partitions;
}

std::vector<std::int64_t> offsets_at(const client& asker, const std::string& topic,
                                     const std::vector<std::int32_t>& partitions,
                                     std::int64_t time) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 15s;
  while (true) {
    auto [offsets, error] = try_offsets_at(asker.get(), topic, partitions, time);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return std::move(offsets);
    throw_if_interrupted();
    if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
        std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(
          fmt::format("cannot get the offsets of topic {}: {}; check its leaders, its in-sync "
                      "replicas and its ACLs",
                      topic, rd_kafka_err2str(error)));
    }
    std::this_thread::sleep_for(200ms);
  }
}

}  // namespace keyway
