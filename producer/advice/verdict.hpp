#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "advice/chance.hpp"

namespace keyway {

enum class skew_cause : std::uint8_t {
  chance,
  poor_hash,
  hot_keys,
  keyless_runs,
  no_keys,
  grouped_keys
};

struct verdict {
  skew_cause cause = skew_cause::no_keys;
  double skew = 1;
  chance_skew ideal;
  // The least busiest/mean that any hash can give, which the hottest key sets.
  double floor = 1;
  // From this count on, the hottest key alone is a partition's fair share.
  std::uint64_t useful_partitions = 0;
  // These index stream_summary::hottest. Keys that are already spread are left out.
  std::optional<std::size_t> hottest;
  std::vector<std::size_t> over_fair_share;
};

// Why `today` is as uneven as it is.
[[nodiscard]] verdict judge_skew(const stream_summary& stream, const placement& today);

}  // namespace keyway
