// Chooses the recent records of a topic that stand for the whole topic.
#pragma once

#include "kafka/topic/bounds.hpp"

namespace keyway {

// Returns the newest offsets of `whole`, which has one range for each partition. The sample has at
// most `most_offsets` offsets and about a gibibyte. All partitions start at the same time, or a
// busy partition would look like the rest.
[[nodiscard]] std::vector<offset_range> recent_sample(const topic_access& topic,
                                                      const std::vector<offset_range>& whole,
                                                      std::uint64_t most_offsets);

struct sample_choice {
  // The time is in milliseconds since 1970.
  std::optional<std::int64_t> since;
  // Without a limit, every offset is read.
  std::optional<std::uint64_t> most_offsets = 1'000'000;
};

struct topic_sample {
  std::vector<offset_range> ranges;
  bool is_whole = false;
  std::vector<std::string> notes;
};

[[nodiscard]] topic_sample sample_of(const topic_access& topic, const sample_choice& choice);

}  // namespace keyway
