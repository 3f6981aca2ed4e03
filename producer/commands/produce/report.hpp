// Prints where the produced records landed, as text and as JSON.
#pragma once

#include "cli/run_report.hpp"
#include "kafka/topic/load.hpp"

namespace keyway {

struct load_report {
  cluster_label cluster;
  std::string topic;
  std::string partitioner;
  load_result load;
};

[[nodiscard]] std::string load_text(const load_report& report);

[[nodiscard]] std::string load_json(const load_report& report);

}  // namespace keyway
