// Chooses how a hashing partitioner places records that have no key.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>

#include "strategies/keyless.hpp"

namespace keyway {

inline constexpr option empty_keys_option =
    choice_option("empty-keys", "Whether an empty key is hashed, or treated as a null key.",
                  "hashed", "hashed|as-null");

enum class null_key_method : std::uint8_t { sticky, round_robin, random, timed, hashed };

struct null_key_policy {
  null_key_method method = null_key_method::sticky;
  bool covers_empty_keys = false;
  sticky_limits limits;
};

class null_key_placer {
 public:
  null_key_placer(const null_key_policy& policy, host owner) noexcept
      : method_(policy.method),
        sticky_(policy.limits, owner.seed()),
        rotation_(first_turn(owner.seed())),
        random_(owner.seed()),
        timed_(owner, timed_runs::librdkafka_span_ms) {}

  // If this is true, the caller hashes an empty key and does not call next().
  [[nodiscard]] bool hashes() const noexcept { return method_ == null_key_method::hashed; }

  // Threads: any, concurrently.
  partition_id next(partition_count count, const record& rest) noexcept {
    switch (method_) {
      case null_key_method::round_robin:
        return rotation_.next(count, rest);
      case null_key_method::random:
        return random_.next(count, rest);
      case null_key_method::timed:
        return timed_.next(count, rest);
      default:
        return sticky_.next(count, rest);
    }
  }

 private:
  null_key_method method_;
  sticky_runs sticky_;
  rotation rotation_;
  random_draws random_;
  timed_runs timed_;
};

}  // namespace keyway
