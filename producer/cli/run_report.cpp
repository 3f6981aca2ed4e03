#include "cli/run_report.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace keyway {

std::string cluster_text(const cluster_label& cluster) {
  return cluster ? "Kafka at " + printable(*cluster)
                 : "the embedded cluster, whose rates say nothing of your brokers";
}

json cluster_fields(const cluster_label& cluster) {
  return {{"cluster", cluster ? "real" : "embedded"},
          {"brokers", cluster ? json(*cluster) : json()}};
}

table rates_table() {
  table rates("lrrrrrr");
  rates.add({"partitioner", "partitions", "records/s", "latency p50", "p95", "p99", "max"});
  return rates;
}

void add_rate(table& rates, const std::string& partitioner, partition_count count,
              const throughput& run) {
  const auto milliseconds = [&](double share) {
    return fmt::format("{:.1f} ms",
                       static_cast<double>(run.latency.percentile(share).count()) / 1000);
  };
  rates.add({shown_spec(partitioner), grouped(count.unsigned_value()),
             grouped(static_cast<std::uint64_t>(std::llround(run.records_per_second()))),
             milliseconds(0.5), milliseconds(0.95), milliseconds(0.99), milliseconds(1)});
}

json run_fields(const throughput& run) {
  const auto milliseconds = [&](double share) {
    return static_cast<double>(run.latency.percentile(share).count()) / 1000;
  };
  return {{"seconds", run.seconds},
          {"records_per_second", rounded(run.records_per_second())},
          {"latency_ms",
           {{"p50", milliseconds(0.5)},
            {"p95", milliseconds(0.95)},
            {"p99", milliseconds(0.99)},
            {"max", milliseconds(1)}}}};
}

}  // namespace keyway
