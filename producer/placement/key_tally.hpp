// Places keys with a partitioner that either decides by the key alone or ignores keys.
#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "placement/partition_totals.hpp"
#include "placement/placement_request.hpp"

namespace keyway {

// The partitioner is called once for each distinct key. Records that have no partition of their own
// are simulated.
class key_tally {
 public:
  // `planned` and `request` must outlive the tally. At most `workers` threads add at the same time.
  key_tally(const candidate& planned, const placement_request& request, unsigned workers);

  // Threads: any, concurrently.
  void add(unsigned thread, std::span<const counted_key> keys);

  // Throws std::runtime_error if the partitioner failed any record.
  [[nodiscard]] scenario finish(const stream_summary& stream);

 private:
  struct scattered_key {
    std::string key;
    volume size;
  };
  struct worker {
    std::mutex mutex;
    std::vector<partition_totals> totals;  // There is one for each count.
    key_columns block;
    std::vector<std::int32_t> answers;
    std::vector<std::int32_t> today;
    std::vector<scattered_key> scattered;
    std::size_t scattered_bytes = 0;
  };

  [[nodiscard]] std::span<const std::int32_t> todays_partitions(worker& own) const;
  [[nodiscard]] bool has_home_today(key_view key) const noexcept;
  void note_unordered(const counted_key& scattered) noexcept;
  void simulate_scattered(worker& own, volume keyless);

  const candidate* planned_;
  const placement_request* request_;
  std::vector<std::int32_t> counts_;
  instance placer_;
  instance todays_placer_;
  bool key_decides_today_ = request_->today().key_decides();
  std::deque<worker> workers_;
  std::atomic<std::uint64_t> next_seed_ = 1;
  std::atomic<std::uint64_t> unordered_records_ = 0;
};

}  // namespace keyway
