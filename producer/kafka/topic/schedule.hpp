#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "kafka/topic/ranges.hpp"

namespace keyway {

// Who reads what. Every offset is claimed once.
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

  // `ranges` are in order. A slice is halved for an idle worker if it has over `worth_sharing` to
  // go, but no partition is read in more than `slices` places at once.
  schedule(std::span<const offset_range> ranges, std::size_t slices,
           std::chrono::milliseconds worth_sharing = std::chrono::milliseconds(200));

  // The lowest range that is free, or else half of the slowest. It waits while either may yet come.
  [[nodiscard]] std::optional<ticket> take();

  [[nodiscard]] offset_range unclaimed(ticket own);
  // What is still the worker's below `offset`, which no other can take from then on.
  [[nodiscard]] offset_range claim(ticket own, std::int64_t offset);
  void hand_back(ticket own);

  // Takes out a partition's ranges that no worker has.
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
