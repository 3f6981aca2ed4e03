// Measures a producer's throughput and latency from its delivery reports.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace keyway {

// The histogram takes constant memory. A percentile is never too low, and is too high by less than
// 1%.
class latency_histogram {
 public:
  void add(std::chrono::microseconds latency);

  // `share` is in (0, 1]. Returns zero if nothing was added.
  [[nodiscard]] std::chrono::microseconds percentile(double share) const noexcept;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t total_ = 0;
  std::uint64_t highest_ = 0;
};

struct throughput {
  std::uint64_t records = 0;
  double seconds = 0;
  latency_histogram latency;

  [[nodiscard]] double records_per_second() const noexcept {
    return seconds > 0 ? static_cast<double>(records) / seconds : 0;
  }
};

}  // namespace keyway
