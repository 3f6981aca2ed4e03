// Builds the JSON fields about keys and placements that several commands share.
#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"
#include "placement/placement.hpp"

namespace keyway {

[[nodiscard]] json partition_or_null(std::optional<partition_id> partition);

[[nodiscard]] json hot_key_fields(const std::vector<hot_key>& keys, bool weighs_bytes);
[[nodiscard]] json stream_fields(const stream_summary& stream);
[[nodiscard]] json load_fields(const std::string& partitioner, const placement& row);
// The moved_* fields are present only if there is a `start` to compare with.
[[nodiscard]] json row_fields(const std::string& partitioner, const placement& row,
                              std::optional<partition_count> start);

}  // namespace keyway
