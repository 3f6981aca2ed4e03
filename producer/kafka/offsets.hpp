#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kafka/client.hpp"

namespace keyway {

[[nodiscard]] std::vector<std::int32_t> all_partitions(partition_count count);

struct offsets_answer {
  std::vector<std::int64_t> offsets;  // in the order asked
  rd_kafka_resp_err_t error;
};

// `time` is RD_KAFKA_OFFSET_BEGINNING, RD_KAFKA_OFFSET_END or milliseconds since 1970, for which
// the answer is the first offset with that timestamp or a later one, or negative. The end is the
// last stable offset unless isolation.level is read_uncommitted. It waits up to five seconds.
[[nodiscard]] offsets_answer try_offsets_at(const client& asker, const std::string& topic,
                                            const std::vector<std::int32_t>& partitions,
                                            std::int64_t time);

// Tries for 15 seconds, and then throws std::runtime_error.
[[nodiscard]] std::vector<std::int64_t> offsets_at(const client& asker, const std::string& topic,
                                                   const std::vector<std::int32_t>& partitions,
                                                   std::int64_t time);

}  // namespace keyway
