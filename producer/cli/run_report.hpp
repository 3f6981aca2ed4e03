// Prints the parts that the reports of `rehearse`, `produce` and `bench` share.
#pragma once

#include <keyway/partitioner.hpp>
#include <optional>
#include <string>

#include "base/json.hpp"
#include "base/table.hpp"
#include "kafka/client/latency.hpp"

namespace keyway {

// A label holds the bootstrap servers. It has no value for the embedded cluster.
using cluster_label = std::optional<std::string>;

[[nodiscard]] std::string cluster_text(const cluster_label& cluster);
[[nodiscard]] json cluster_fields(const cluster_label& cluster);

[[nodiscard]] table rates_table();
void add_rate(table& rates, const std::string& partitioner, partition_count count,
              const throughput& run);
[[nodiscard]] json run_fields(const throughput& run);

}  // namespace keyway
