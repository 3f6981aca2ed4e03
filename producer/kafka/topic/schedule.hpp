// Hands out ranges to the workers of a parallel read, so that every offset is claimed once.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "kafka/topic/ranges.hpp"

namespace keyway {

// Threads: any, concurrently.
class schedule {
  using clock = std::chrono::steady_clock;

  struct slice {
    offset_range unclaimed;
    std::int64_t first;
    clock::time_point taken;
  };

 public:
  using ticket = std::list<slice>::iterator;

  // `ranges` must be sorted. An idle worker takes half of a slice that needs longer than
  // `worth_sharing` to finish. No partition is read in more than `slices` places at once.
  schedule(std::span<const offset_range> ranges, std::size_t slices,
           std::chrono::milliseconds worth_sharing = std::chrono::milliseconds(200));

  // Takes the lowest free range, or else half of the slowest slice. It waits while either may still
  // become available.
  [[nodiscard]] std::optional<ticket> take();

  [[nodiscard]] offset_range unclaimed(ticket own);
  // Claims the part of the worker's range below `offset`. No other worker can then take that part.
  [[nodiscard]] offset_range claim(ticket own, std::int64_t offset);
  void hand_back(ticket own);

  // Removes and returns a partition's ranges that no worker has taken.
  [[nodiscard]] std::vector<offset_range> drop_free(std::int32_t partition);
  // Until then, no worker takes over half of another's range.
  void share_nothing_until(std::chrono::steady_clock::time_point time);
  void stop();

 private:
  [[nodiscard]] std::optional<offset_range> take_free();
  [[nodiscard]] std::optional<offset_range> take_half();

  std::size_t slices_;
  std::chrono::duration<double> worth_sharing_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::int32_t, std::list<offset_range>> free_;
  std::list<slice> owned_;
  std::map<std::int32_t, std::size_t> owners_;
  std::chrono::steady_clock::time_point unshared_until_;
  bool is_stopped_ = false;
};

}  // namespace keyway
