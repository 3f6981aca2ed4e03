// Implements the `hold` option, which makes all producers start to use new partitions at one time.
#pragma once

#include <atomic>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string_view>

namespace keyway {

struct hold_terms {
  std::int32_t count = 0;
  std::int64_t until_ms = 0;  // This is the changeover, in milliseconds since 1970.
};

// A time looks like 2027-01-15T03:00:00Z. It may omit the seconds, have a fraction, or have an
// offset such as +01:00. A time with no zone is refused, because producers might read it
// differently. Both functions throw std::invalid_argument.
[[nodiscard]] std::int64_t parse_hold_time(std::string_view text);
[[nodiscard]] hold_terms parse_hold(std::string_view text);

inline constexpr option hold_option =
    text_option("hold",
                "Place records on the old partition count until a set time. Write COUNT@TIME, as "
                "in 12@2027-01-15T03:00:00Z.",
                nullptr, check_with<parse_hold>);

// Threads: any, concurrently.
class hold {
 public:
  static constexpr const char* ended_early_message =
      "the hold has ended, but this producer sees no new partitions, so it keeps using the old "
      "partition count. If the growth was cancelled, remove the hold";

  // `owner` must outlive the hold.
  hold(std::optional<hold_terms> terms, const keyway_host& owner) noexcept
      : is_over_(!terms), terms_(terms.value_or(hold_terms())), host_(owner) {}

  [[nodiscard]] std::int32_t apply(std::int32_t count) const noexcept {
    return is_over() ? count : apply_by_the_clock(count);
  }

  [[nodiscard]] bool is_over() const noexcept { return is_over_.load(std::memory_order_relaxed); }

 private:
  [[nodiscard]] std::int32_t apply_by_the_clock(std::int32_t count) const noexcept;

  // This flag is never cleared. If the clock steps back, keys must not return to their old
  // partitions.
  mutable std::atomic<bool> is_over_;
  hold_terms terms_;
  host host_;
};

}  // namespace keyway
