// Prints what each partitioner costs, as text and as JSON.
#pragma once

#include "cli/run_report.hpp"
#include "commands/bench/timing.hpp"

namespace keyway {

struct bench_report {
  cluster_label cluster;
  partition_count count;
  std::size_t records;
  double mean_key_size;
  std::vector<unsigned> threads;
  std::vector<partitioner_cost> costs;  // librdkafka's murmur2 comes first.
};

[[nodiscard]] std::string bench_text(const bench_report& report);

[[nodiscard]] std::string bench_json(const bench_report& report);

}  // namespace keyway
