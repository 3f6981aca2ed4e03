#pragma once

#include <condition_variable>
#include <deque>
#include <future>

#include "analysis/frequent_keys.hpp"
#include "analysis/live_topic.hpp"
#include "keys/key_source.hpp"
#include "scan/parallel_read.hpp"

namespace keyway {

// The keys in some ranges of a topic, read by the scan's workers. It also counts where they really
// are.
class topic_keys final : public key_source {
 public:
  // `topic` must outlive it.
  topic_keys(const topic_access& topic, const std::vector<offset_range>& ranges,
             read_options options, bool weighs_bytes);
  ~topic_keys() override;

  bool next(key_batch& batch) override;
  [[nodiscard]] double progress() const noexcept override;
  // Throws std::runtime_error if a range could not be read, unless retention took it.
  void finish() const override;
  [[nodiscard]] std::vector<std::string> notes() const override;

  // After the end.
  void describe(live_topic& seen) const;

 private:
  struct partition_keys {
    explicit partition_keys(std::size_t memory) : keys(memory) {}

    std::mutex mutex;
    volume size;
    std::int64_t oldest = INT64_MAX;
    frequent_keys keys;
  };

  void take(std::span<const record_view> records, piece& result);
  void close();

  std::string name_;
  bool weighs_bytes_;
  std::uint64_t offsets_;
  ledger account_;
  std::deque<partition_keys> partitions_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<key_batch> batches_;
  bool is_over_ = false;
  std::shared_future<void> reading_;
};

}  // namespace keyway
