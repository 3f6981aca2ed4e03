#include "cli/run_report.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace keyway {
namespace {

double latency_ms(const throughput& run, double share) {
  return static_cast<double>(run.latency.percentile(share).count()) / 1000;
}

}  // namespace

std::string cluster_text(const cluster_label& cluster) {
  return cluster ? "Kafka at " + printable(*cluster)
                 : "the embedded cluster, whose speed does not predict your brokers' speed";
}

json cluster_fields(const cluster_label& cluster) {
  return {{"cluster", cluster ? "real" : "embedded"}, {"brokers", or_null(cluster)}};
}

table rates_table() {
  table rates("lrrrrrr");
  rates.add({"partitioner", "partitions", "records/s", "latency p50", "p95", "p99", "max"});
  return rates;
}

void add_rate(table& rates, const std::string& partitioner, partition_count count,
              const throughput& run) {
  const auto milliseconds = [&](double share) {
    return fmt::format("{:.1f} ms", latency_ms(run, share));
  };
  rates.add({shown_spec(partitioner), grouped(count.unsigned_value()),
             grouped(static_cast<std::uint64_t>(std::llround(run.records_per_second()))),
             milliseconds(0.5), milliseconds(0.95), milliseconds(0.99), milliseconds(1)});
}

json run_fields(const throughput& run) {
  return {{"seconds", run.seconds},
          {"records_per_second", rounded(run.records_per_second())},
          {"latency_ms",
           {{"p50", latency_ms(run, 0.5)},
            {"p95", latency_ms(run, 0.95)},
            {"p99", latency_ms(run, 0.99)},
            {"max", latency_ms(run, 1)}}}};
}

}  // namespace keyway
