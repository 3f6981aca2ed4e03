#pragma once

#include "kafka/topic/bounds.hpp"

namespace keyway {

// The newest offsets of `whole`, which has one range for each partition: at most `most_offsets`,
// and about a gibibyte. All partitions start at one time, or a busy one would look like the rest.
[[nodiscard]] std::vector<offset_range> recent_sample(const topic_access& topic,
                                                      const std::vector<offset_range>& whole,
                                                      std::uint64_t most_offsets);

struct sample_choice {
  std::optional<std::int64_t> since;                      // in milliseconds since 1970
  std::optional<std::uint64_t> most_offsets = 1'000'000;  // none for all
};

struct topic_sample {
  std::vector<offset_range> ranges;
  bool is_whole = false;
  std::vector<std::string> notes;
};

[[nodiscard]] topic_sample sample_of(const topic_access& topic, const sample_choice& choice);

}  // namespace keyway
