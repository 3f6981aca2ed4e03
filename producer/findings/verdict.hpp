// Finds the cause of a topic's skew.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "findings/chance.hpp"
#include "findings/diagnosis.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

enum class skew_cause : std::uint8_t {
  chance,
  poor_hash,
  hot_keys,
  keyless_runs,
  no_keys,
  grouped_keys,
  // Only a live topic has these.
  few_keys,
  misplaced
};

// Below this busiest/mean, skew is not worth a remedy.
inline constexpr double notable_skew = 1.2;

struct verdict {
  skew_cause cause = skew_cause::no_keys;
  double skew = 1;
  chance_skew ideal;
  // No hash can give a skew below this, because of the hottest key.
  double floor = 1;
  // From this count on, the hottest key alone is a partition's fair share.
  std::uint64_t useful_partitions = 0;
  // These index stream_summary::hottest. Keys that are already spread are left out.
  std::optional<std::size_t> hottest;
  std::vector<std::size_t> hot_keys;
};

[[nodiscard]] verdict judge_skew(const stream_summary& stream, const placement& today);

// This also knows when the skew comes from options of `source` that put keys together.
[[nodiscard]] verdict judge_skew(const stream_summary& stream, const placement& today,
                                 const partitioner& source);

// Makes a live topic's verdict agree with its findings. The findings decide whether a key is hot
// and whether the producers cause the skew. A cause that only the verdict sees becomes a finding.
// `is_over_limit` means that the skew exceeds the user's limit.
void reconcile(verdict& skew, std::vector<live_finding>& findings, const live_topic& topic,
               const stream_summary& stream, bool is_over_limit);

}  // namespace keyway
