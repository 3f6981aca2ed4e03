// Runs a partitioner outside a producer.
#pragma once

#include <atomic>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <mutex>
#include <span>
#include <string>

#include "loader/partitioner.hpp"
#include "options/plugin_instance.hpp"

namespace keyway {

// An instance has a fixed seed, and a clock that only advance_clock() moves. Any threads may use it
// at once.
class instance {
 public:
  // `source` must outlive it.
  explicit instance(const partitioner& source, std::uint64_t seed = 1);

  // Returns the plugin's answer unchecked, so it may be no_partition or out of range.
  [[nodiscard]] partition_id partition(key_view key, partition_count count,
                                       const keyway_record& rest = plain_record) const noexcept {
    return partition_id(plugin_->partition(handle_.get(), key.data(), key.size(),
                                           handle_.held(count.value()), &rest));
  }
  // Fills one row of `partitions` for each count. Use it only if the key alone decides the
  // partition.
  void partition(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                 std::span<std::int32_t> partitions) const noexcept;

  // Calls that are made directly with this handle ignore any hold.
  [[nodiscard]] void* native_handle() const noexcept { return handle_.get(); }

  [[nodiscard]] std::uint32_t traits() const noexcept;
  // The plugin is never asked about a null key. As in a producer, nor is it asked about a key that
  // its traits promise not to scatter.
  [[nodiscard]] bool scatters(key_view key) const noexcept {
    return (key.size() == 0 || !scatters_only_empty_) && plugin_->scatters != nullptr &&
           !key.is_null() && plugin_->scatters(handle_.get(), key.data(), key.size()) != 0;
  }

  void advance_clock(std::int64_t milliseconds) noexcept { now_ms_ += milliseconds; }

  // Returns the first error that the plugin logged, or an empty string.
  [[nodiscard]] std::string logged_error() const;
  // Returns why `answer` is not a valid partition for `count`.
  [[nodiscard]] std::string explain(partition_id answer, partition_count count) const;

 private:
  void log(int level, const char* message) noexcept;

  const keyway_plugin* plugin_;
  std::atomic<std::int64_t> now_ms_;
  mutable std::mutex mutex_;
  std::string logged_error_;
  keyway_host host_;
  plugin_instance handle_;
  bool scatters_only_empty_ = (traits() & KEYWAY_TRAIT_SCATTERS_ONLY_EMPTY) != 0;
};

}  // namespace keyway
