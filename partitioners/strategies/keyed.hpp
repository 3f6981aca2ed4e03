#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <utility>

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

// What murmur2, hash and elastic share. `Mapping` is called with the bytes to hash and the count,
// and never learns which partitions are available: a key does not move because a broker is down.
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

}  // namespace keyway
