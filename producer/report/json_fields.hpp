// The parts that several commands' JSON objects share.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "advice/config_lines.hpp"
#include "analysis/placement.hpp"

namespace keyway {

using json = nlohmann::ordered_json;

// With a newline. ASCII only, so that no key can reach a terminal as a control.
[[nodiscard]] std::string dump(const json& object);

template <class Value>
[[nodiscard]] json or_null(const std::optional<Value>& value) {
  return value ? json(*value) : json();
}
[[nodiscard]] json partition_or_null(std::optional<partition_id> partition);

[[nodiscard]] json hot_key_fields(const std::vector<hot_key>& keys, bool weighs_bytes);
[[nodiscard]] json config_fields(const config_lines& config);
[[nodiscard]] json stream_fields(const stream_summary& stream);
[[nodiscard]] json load_fields(const std::string& partitioner, const placement& row);
// With the moved_* fields if there is a `start` to compare with.
[[nodiscard]] json row_fields(const std::string& partitioner, const placement& row,
                              std::optional<partition_count> start);

}  // namespace keyway
