#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kafka/client/client.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {

[[nodiscard]] std::vector<std::int32_t> all_partitions(partition_count count);

// As try_offsets_at(), but it tries for 15 seconds, and then throws std::runtime_error.
[[nodiscard]] std::vector<std::int64_t> offsets_at(const client& asker, const std::string& topic,
                                                   const std::vector<std::int32_t>& partitions,
                                                   std::int64_t time);

}  // namespace keyway
