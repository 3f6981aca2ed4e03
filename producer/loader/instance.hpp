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

// A partitioner running outside a producer, with a given seed and a clock that moves when told.
// Threads: any, concurrently.
class instance {
 public:
  // `source` must outlive it.
  explicit instance(const partitioner& source, std::uint64_t seed = 1);

  // The plugin's own answer, which may be no_partition or out of range.
  [[nodiscard]] partition_id partition(key_view key, partition_count count,
                                       const keyway_record& rest = plain_record) const noexcept {
    return partition_id(plugin_->partition(handle_.get(), key.data(), key.size(),
                                           handle_.held(count.value()), &rest));
  }
  // For keys that alone decide their partition: a row of `partitions` for each count.
  void partition(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                 std::span<std::int32_t> partitions) const noexcept;

  // For calls straight to the plugin, with no hold.
  [[nodiscard]] void* native_handle() const noexcept { return handle_.get(); }

  [[nodiscard]] std::uint32_t traits() const noexcept;
  // Null keys are not asked about.
  [[nodiscard]] bool scatters(key_view key) const noexcept {
    return plugin_->scatters != nullptr && !key.is_null() &&
           plugin_->scatters(handle_.get(), key.data(), key.size()) != 0;
  }

  void advance_clock(std::int64_t milliseconds) noexcept { now_ms_ += milliseconds; }

  // The first error that the plugin logged, or nothing.
  [[nodiscard]] std::string logged_error() const;
  // Why `answer` is no partition of `count`.
  [[nodiscard]] std::string explain(partition_id answer, partition_count count) const;

 private:
  void log(int level, const char* message) noexcept;

  const keyway_plugin* plugin_;
  std::atomic<std::int64_t> now_ms_;
  mutable std::mutex mutex_;
  std::string logged_error_;
  keyway_host host_;
  plugin_instance handle_;
};

}  // namespace keyway
