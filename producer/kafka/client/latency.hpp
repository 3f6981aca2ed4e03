#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace keyway {

// Percentiles in constant memory, never low, and high by less than 1%.
class latency_histogram {
 public:
  void add(std::chrono::microseconds latency);

  // `share` is in (0, 1]. Zero if nothing was added.
  [[nodiscard]] std::chrono::microseconds percentile(double share) const noexcept;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t total_ = 0;
  std::uint64_t highest_ = 0;
};

// One run of a producer, from its delivery reports.
struct throughput {
  std::uint64_t records = 0;
  double seconds = 0;
  latency_histogram latency;

  [[nodiscard]] double records_per_second() const noexcept {
    return seconds > 0 ? static_cast<double>(records) / seconds : 0;
  }
};

}  // namespace keyway
