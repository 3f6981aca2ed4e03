#include "strategies/keyless.hpp"

#include <algorithm>

namespace keyway {
namespace {

partition_id partition_at(std::uint32_t slot) noexcept {
  return partition_id(static_cast<std::int32_t>(slot));
}

bool can_keep(partition_id current, partition_count count, const record& rest) noexcept {
  return count.contains(current) && rest.is_available(current);
}

}  // namespace

partition_id rotation::next(partition_count count, const record& rest) noexcept {
  return partition_at(next(count.unsigned_value(), [&](std::uint32_t slot) {
    return rest.is_available(partition_at(slot));
  }));
}

sticky_limits sticky_limits::from(const setup& settings) {
  return {.bytes = settings.integer(sticky_bytes_option.name),
          .records = settings.integer(sticky_records_option.name)};
}

sticky_runs::sticky_runs(sticky_limits limits, std::uint64_t seed) noexcept
    : limits_(limits), rotation_(first_turn(seed)) {}

partition_id sticky_runs::next(partition_count count, const record& rest) noexcept {
  const std::lock_guard lock(mutex_);
  const bool full = bytes_ >= limits_.bytes || unsized_records_ >= limits_.records;
  if (full || !can_keep(current_, count, rest)) {
    current_ = rotation_.next(count, rest);
    bytes_ = 0;
    unsized_records_ = 0;
  }
  if (const auto size = rest.size()) {
    // An empty record counts as one byte, so that a run of them still ends.
    bytes_ += std::clamp<std::int64_t>(*size, 1, limits_.bytes);
  } else {
    ++unsized_records_;
  }
  return current_;
}

std::uint32_t random_draws::below(std::uint32_t bound) noexcept {
  return split_mix(state_.fetch_add(split_mix::increment, std::memory_order_relaxed)).below(bound);
}

partition_id random_draws::next(partition_count count, const record& rest) noexcept {
  const partition_id drawn = partition_at(below(count.unsigned_value()));
  if (rest.is_available(drawn)) return drawn;
  // Reservoir sampling needs only one pass, so it works even if leaders change meanwhile.
  partition_id chosen = drawn;
  std::uint32_t available = 0;
  for (std::uint32_t slot = 0; slot < count.unsigned_value(); ++slot) {
    if (rest.is_available(partition_at(slot)) && below(++available) == 0) {
      chosen = partition_at(slot);
    }
  }
  return chosen;
}

partition_id timed_runs::next(partition_count count, const record& rest) noexcept {
  const std::int64_t now_ms = host_.now_ms();
  const std::lock_guard lock(mutex_);
  // The wall clock can step back.
  const bool expired = now_ms < drawn_at_ms_ || now_ms - drawn_at_ms_ >= span_ms_;
  if (expired || !can_keep(current_, count, rest)) {
    current_ = draws_.next(count, rest);
    drawn_at_ms_ = now_ms;
  }
  return current_;
}

}  // namespace keyway
