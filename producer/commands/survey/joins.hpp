// Compares where two topics keep the same keys.
#pragma once

#include "commands/survey/request.hpp"
#include "commands/survey/survey.hpp"
#include "findings/placed_sample.hpp"

namespace keyway {

// A map outlives its sample, so it holds only a bounded part of it.
struct key_map {
  struct entry {
    std::uint64_t hash = 0;
    std::int32_t partition = 0;  // This is negative if the key is on several.
  };

  // These are the keys with the lowest hashes, in order. So every topic keeps the same keys.
  std::vector<entry> entries;
  bool is_whole = false;  // The sample was the whole topic.
  // These two are for topics whose samples have no key in common. The examples are kept on request.
  std::vector<std::pair<std::string, std::int32_t>> examples;
  std::optional<partitioner> writer;
};

[[nodiscard]] key_map map_keys(const placed_sample& sample, bool keeps_examples);

struct key_overlap {
  std::uint64_t shared = 0;
  std::uint64_t missed = 0;      // These shared keys are not on one and the same partition in both.
  std::uint64_t comparable = 0;  // The smaller map could have shared this many.

  // A key or two in common, such as "test", do not make two topics one key space.
  [[nodiscard]] bool is_one_key_space() const noexcept {
    return shared >= 20 || (shared >= 3 && 2 * shared >= comparable);
  }
};

[[nodiscard]] key_overlap compare_keys(const key_map& one, const key_map& other);

// A group that reads more topics than this is taken for a sink or a mirror, which joins nothing.
inline constexpr std::size_t most_joined_topics = 32;

struct topic_pair {
  std::size_t one = 0;
  std::size_t other = 0;

  friend auto operator<=>(const topic_pair&, const topic_pair&) = default;
};

// Adds a finding to both topics if their keys would not meet. `maps` is indexed as `topics` is.
// `group` reads both topics. Without it, the user has said that they are joined.
void judge_pair(topic_pair pair, const std::optional<std::string>& group,
                std::span<const key_map> maps, std::span<topic_row> topics,
                const next_commands& next);

}  // namespace keyway
