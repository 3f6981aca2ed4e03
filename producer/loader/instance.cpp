#include "loader/instance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.hpp"

namespace keyway {
namespace {

settings settings_to_run(const partitioner& source) {
  settings given = source.options();
  if (source.is_held()) given.emplace("hold", "1@1970-01-01T00:00:00Z");
  return given;
}

}  // namespace

instance::instance(const partitioner& source, std::uint64_t seed)
    : plugin_(&source.library().plugin()),
      now_ms_(wall_clock_ms()),
      host_{.struct_size = sizeof(keyway_host),
            .seed = seed,
            .context = this,
            .now_ms = [](void* self) { return static_cast<instance*>(self)->now_ms_.load(); },
            .log = [](void* self, int level,
                      const char* message) { static_cast<instance*>(self)->log(level, message); }},
      handle_(*plugin_, host_, "", settings_to_run(source)) {}

void instance::partition(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                         std::span<std::int32_t> partitions) const noexcept {
  if (plugin_->partition_batch != nullptr) {
    // If a hold lowers any count, the keys are placed one at a time below.
    const auto is_held = [this](std::int32_t count) { return handle_.held(count) != count; };
    if (std::ranges::none_of(counts, is_held)) {
      plugin_->partition_batch(handle_.get(), keys.data(), keys.size(), counts.data(),
                               counts.size(), partitions.data());
      return;
    }
  }
  auto answer = partitions.begin();
  for (const std::int32_t count : counts) {
    for (const keyway_key& key : keys) {
      *answer++ = partition(key_view(key.data, key.size), partition_count(count)).value();
    }
  }
}

std::uint32_t instance::traits() const noexcept {
  return plugin_->traits == nullptr ? 0 : plugin_->traits(handle_.get());
}

void instance::log(int level, const char* message) noexcept {
  const std::lock_guard lock(mutex_);
  if (level <= KEYWAY_LOG_ERROR && logged_error_.empty()) logged_error_ = message;
}

std::string instance::logged_error() const {
  const std::lock_guard lock(mutex_);
  return logged_error_;
}

std::string instance::explain(partition_id answer, partition_count count) const {
  if (answer != no_partition) {
    return fmt::format("it chose partition {}, which is out of range: it must choose from 0 to {}",
                       answer.value(), count.value() - 1);
  }
  const std::string cause = logged_error();
  return cause.empty() ? "it failed the record by choosing partition -1, and logged no cause"
                       : cause;
}

}  // namespace keyway
