// What commands hand to a report, besides a plan.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "audit/audit.hpp"
#include "contract/checks.hpp"
#include "growth/live_rehearsal.hpp"
#include "growth/load.hpp"
#include "growth/rehearsal.hpp"
#include "timing/timing.hpp"

namespace keyway {

// The brokers' addresses, or none for the embedded cluster.
using cluster_label = std::optional<std::string>;

struct rehearsal_report {
  cluster_label cluster;
  stream_summary stream;
  std::vector<rehearsal_result> rehearsals;
};

struct live_rehearsal_report {
  std::string cluster;
  growth_step step;
  std::vector<live_rehearsal> runs;
};

struct audit_report {
  std::optional<std::string> topic;
  audit_result found;
  bool is_sample = false;
  std::vector<hot_key> split_examples = {};  // the first of found.split, perhaps decoded
  std::vector<std::string> notes = {};
};

struct load_report {
  cluster_label cluster;
  std::string topic;
  std::string partitioner;
  load_result load;
};

struct bench_report {
  cluster_label cluster;
  partition_count count;
  std::size_t records;
  double mean_key_size;
  std::vector<unsigned> threads;
  std::vector<partitioner_cost> costs;  // librdkafka's murmur2 first
};

struct check_report {
  struct row {
    std::string check;
    finding found;
  };

  std::string partitioner;
  std::string path;
  std::vector<row> rows;
  // Measured only if no check failed.
  std::optional<double> nanoseconds_per_key;
  double murmur2_nanoseconds_per_key = 0;

  [[nodiscard]] bool passed() const noexcept {
    return std::ranges::none_of(
        rows, [](const row& each) { return each.found.result == outcome::failed; });
  }
};

}  // namespace keyway
