#include "kafka/client/latency.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace keyway {
namespace {

// Each doubling is cut into this many buckets.
constexpr std::uint64_t steps = 128;

std::size_t bucket_of(std::uint64_t value) noexcept {
  const auto shift = static_cast<std::uint64_t>(std::bit_width(value / (2 * steps)));
  return (shift * steps) + (value >> shift);
}

std::uint64_t top_of(std::size_t bucket) noexcept {
  const std::uint64_t shift = std::max<std::uint64_t>(bucket / steps, 1) - 1;
  return ((bucket - (shift * steps) + 1) << shift) - 1;
}

}  // namespace

void latency_histogram::add(std::chrono::microseconds latency) {
  const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(latency.count(), 0));
  const std::size_t bucket = bucket_of(value);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++total_;
  highest_ = std::max(highest_, value);
}

std::chrono::microseconds latency_histogram::percentile(double share) const noexcept {
  const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(total_)));
  std::uint64_t total_so_far = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    total_so_far += buckets_[bucket];
    if (total_so_far >= rank) return std::chrono::microseconds(std::min(top_of(bucket), highest_));
  }
  return {};
}

}  // namespace keyway
