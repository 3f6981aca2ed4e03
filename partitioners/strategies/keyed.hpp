#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <utility>

#include "hashing/divisor.hpp"
#include "strategies/key_part.hpp"
#include "strategies/key_rules.hpp"
#include "strategies/null_keys.hpp"

namespace keyway {

// A partitioner's own options, followed by those that every keyed one has.
template <class... Options>
[[nodiscard]] constexpr auto keyed_options(Options... own) noexcept {
  return std::array{own...,        delimiter_option,    range_option,         pin_option,
                    spread_option, sticky_bytes_option, sticky_records_option};
}

// The most words that a placer is made for.
inline constexpr std::size_t batch_block = 256;

// What murmur2, hash and elastic share. A `Mapping` never learns which partitions are available: a
// key does not move because a broker is down. It has
//   partition_id operator()(byte_span, partition_count)
// and, for batches, the same in two steps:
//   word_of(byte_span)
//   placer_for(words), which gives a function of (partition_count, std::int32_t* partitions)
template <class Mapping>
class keyed {
 public:
  keyed(const setup& settings, Mapping mapping, const null_key_policy& null_keys)
      : mapping_(std::move(mapping)),
        empty_is_null_(null_keys.covers_empty_keys),
        part_(settings),
        rules_(settings),
        hashes_whole_keys_(part_.is_whole_key() && rules_.empty()),
        null_keys_(null_keys, settings.host()) {}

  keyed(const setup& settings, Mapping mapping)
      : keyed(settings, std::move(mapping), {.limits = sticky_limits::from(settings)}) {}

  // Threads: any, concurrently.
  partition_id partition(key_view key, partition_count count, const record& rest) noexcept {
    if (hashes_whole_keys_ && key.size() != 0) [[likely]] {
      return mapping_(key.bytes(), count);
    }
    return partition_with_care(key, count, rest);
  }

  // Threads: any, concurrently.
  void partition_batch(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                       std::span<std::int32_t> partitions) noexcept {
    std::array<decltype(mapping_.word_of({})), batch_block> words{};
    for (std::size_t first = 0; first < keys.size(); first += words.size()) {
      const std::size_t size = std::min(words.size(), keys.size() - first);
      for (std::size_t at = 0; at < size; ++at) {
        const key_view key(keys[first + at].data, keys[first + at].size);
        words[at] = mapping_.word_of((hashes_whole_keys_ ? key : part_.of(key)).bytes());
      }
      auto place = mapping_.placer_for(std::span(words).first(size));
      for (std::size_t row = 0; row < counts.size(); ++row) {
        place(partition_count(counts[row]), &partitions[(row * keys.size()) + first]);
      }
    }
    for (std::size_t at = 0; at < keys.size() && !rules_.empty(); ++at) {
      const key_view key(keys[at].data, keys[at].size);
      const key_rule* rule = rules_.find(key);
      for (std::size_t row = 0; rule != nullptr && row < counts.size(); ++row) {
        partitions[(row * keys.size()) + at] = rule->pin(key, partition_count(counts[row])).value();
      }
    }
  }

  [[nodiscard]] static std::uint32_t traits() noexcept { return KEYWAY_TRAIT_KEY_DECIDES; }

  [[nodiscard]] bool scatters(key_view key) const noexcept {
    if (const key_rule* rule = find_rule(key)) return rule->spreads();
    return is_keyless(key);
  }

 private:
  [[nodiscard]] key_rule* find_rule(key_view key) const noexcept {
    return rules_.empty() || key.is_null() ? nullptr : rules_.find(key);
  }

  [[nodiscard]] bool is_keyless(key_view key) const noexcept {
    return (key.is_null() || (empty_is_null_ && key.size() == 0)) && !null_keys_.hashes();
  }

  [[gnu::noinline]] partition_id partition_with_care(key_view key, partition_count count,
                                                     record rest) noexcept {
    if (key_rule* rule = find_rule(key)) return rule->place(key, count, rest);
    if (is_keyless(key)) return null_keys_.next(count, rest);
    return mapping_(part_.of(key).bytes(), count);
  }

  Mapping mapping_;
  bool empty_is_null_;
  key_part part_;
  key_rules rules_;
  bool hashes_whole_keys_;
  null_key_placer null_keys_;
};

[[nodiscard]] constexpr partition_id modulo(std::uint32_t word, partition_count count) noexcept {
  return partition_id(static_cast<std::int32_t>(word % count.unsigned_value()));
}

inline void modulo(std::span<const std::uint32_t> words, partition_count count,
                   std::int32_t* partitions) noexcept {
  const divisor by(count.unsigned_value());
  for (const std::uint32_t word : words)
    *partitions++ = static_cast<std::int32_t>(by.remainder_of(word));
}

}  // namespace keyway
