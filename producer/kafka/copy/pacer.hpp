// Holds a job to a number of bytes a second.
#pragma once

#include <mutex>
#include <optional>

#include "base/clock.hpp"

namespace keyway {

// Any threads may use a pacer at once. Without a rate, it never waits.
class pacer {
 public:
  explicit pacer(std::optional<std::uint64_t> bytes_a_second) : bytes_a_second_(bytes_a_second) {}

  // Waits until the bytes that have just been moved are within the rate. Throws `interrupted`.
  void pay(std::uint64_t bytes) {
    using namespace std::chrono;
    if (!bytes_a_second_) return;
    const duration<double> cost(static_cast<double>(bytes) / static_cast<double>(*bytes_a_second_));
    std::unique_lock lock(mutex_);
    const steady_clock::time_point now = steady_clock::now();
    // An idle time earns no burst.
    paid_until_ = std::max(paid_until_ + duration_cast<steady_clock::duration>(cost), now);
    const auto wait = floor<milliseconds>(paid_until_ - now);
    lock.unlock();
    sleep_for(wait);
  }

 private:
  std::optional<std::uint64_t> bytes_a_second_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point paid_until_ = std::chrono::steady_clock::now();
};

}  // namespace keyway
