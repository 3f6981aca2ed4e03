// Implements what the murmur2, hash and elastic partitioners share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <keyway/partitioner.hpp>
#include <utility>

#include "strategies/key_part.hpp"
#include "strategies/key_rules.hpp"
#include "strategies/null_keys.hpp"
#include "strategies/sized_placers.hpp"

namespace keyway {

// Returns a partitioner's own options, followed by the options that all keyed partitioners have.
template <class... Options>
[[nodiscard]] constexpr auto keyed_options(Options... own) noexcept {
  return std::array{own...,        delimiter_option,    range_option,         pin_option,
                    spread_option, sticky_bytes_option, sticky_records_option};
}

// A placer handles at most this many words. A word is a key's hash.
inline constexpr std::size_t batch_block = 256;

// A `Mapping` never learns which partitions are available, so a key does not move when a broker is
// down. A `Mapping` has
//   place(byte_span, partition_count), for any key
//   placers(), which give the same results faster, or else are null
// and, for batches, the same in two steps:
//   words_of(keys, word*), for its type `word`
//   placer_for(words), which gives a function of (partition_count, std::int32_t* partitions)
template <class Mapping>
class keyed {
 public:
  keyed(const setup& settings, Mapping mapping, const null_key_policy& null_keys)
      : mapping_(std::move(mapping)),
        empty_is_null_(null_keys.covers_empty_keys),
        part_(settings),
        rules_(settings),
        null_keys_(null_keys, settings.host()) {}

  keyed(const setup& settings, Mapping mapping)
      : keyed(settings, std::move(mapping), {.limits = sticky_limits::from(settings)}) {}

  // Places any record, with or without a key. Threads: any, concurrently.
  partition_id partition(key_view key, partition_count count, const record& rest) noexcept {
    if (key_rule* rule = find_rule(key, count)) return rule->place(key, count, rest);
    if (is_keyless(key)) return null_keys_.next(count, rest);
    const byte_span hashed = part_.of(key).bytes();
    return partition_id(hashed.empty() || placers_ == nullptr
                            ? mapping_.place(hashed, count)
                            : by_size().place(hashed.data(), hashed.size(), count.value()));
  }

  [[nodiscard]] key_shortcut shortcut() const noexcept {
    return longest_whole_key_ == 0 ? key_shortcut{} : by_size();
  }

  // Returns the plugin for `Partitioner`, with a faster entry point for keys that are hashed whole.
  template <class Partitioner>
  [[nodiscard]] static keyway_plugin plugin() noexcept {
    keyway_plugin described = detail::binding<Partitioner>::describe();
    described.partition = enter<Partitioner>;
    return described;
  }

  // Threads: any, concurrently.
  void partition_batch(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
                       std::span<std::int32_t> partitions) noexcept {
    std::array<typename Mapping::word, batch_block> words{};
    const bool is_whole = part_.is_whole_key();
    std::array<keyway_key, batch_block> parts;  // NOLINT(*-member-init): written before it is read
    for (std::size_t first = 0; first < keys.size(); first += words.size()) {
      const std::size_t size = std::min(words.size(), keys.size() - first);
      for (std::size_t at = 0; at < size && !is_whole; ++at) {
        const key_view part = part_.of(key_view(keys[first + at].data, keys[first + at].size));
        parts[at] = {part.data(), part.size()};
      }
      mapping_.words_of({is_whole ? &keys[first] : parts.data(), size}, words.data());
      auto place = mapping_.placer_for(std::span(words).first(size));
      for (std::size_t row = 0; row < counts.size(); ++row) {
        place(partition_count(counts[row]), &partitions[(row * keys.size()) + first]);
      }
    }
    for (std::size_t at = 0; at < keys.size() && !rules_.empty(); ++at) {
      const key_view key(keys[at].data, keys[at].size);
      if (rules_.find(key, partition_count(INT32_MAX)) == nullptr) continue;
      for (std::size_t row = 0; row < counts.size(); ++row) {
        const partition_count count(counts[row]);
        if (const key_rule* rule = rules_.find(key, count))
          partitions[(row * keys.size()) + at] = rule->pin(key, count).value();
      }
    }
  }

  [[nodiscard]] std::uint32_t traits() const noexcept {
    return KEYWAY_TRAIT_KEY_DECIDES | (rules_.empty() ? KEYWAY_TRAIT_SCATTERS_ONLY_EMPTY : 0);
  }

  [[nodiscard]] bool scatters(key_view key) const noexcept {
    if (!rules_.empty() && !key.is_null() && rules_.may_spread(key)) return true;
    return is_keyless(key) && find_rule(key, partition_count(1)) == nullptr;
  }

 private:
  [[nodiscard]] key_shortcut by_size() const noexcept { return {placers_, &mapping_}; }

  [[nodiscard]] key_rule* find_rule(key_view key, partition_count count) const noexcept {
    return rules_.empty() || key.is_null() ? nullptr : rules_.find(key, count);
  }

  [[nodiscard]] bool is_keyless(key_view key) const noexcept {
    return (key.is_null() || (empty_is_null_ && key.size() == 0)) && !null_keys_.hashes();
  }

  template <class Partitioner>
  [[gnu::aligned(64)]] static std::int32_t enter(void* self, const std::uint8_t* key,
                                                 std::size_t size, std::int32_t count,
                                                 const keyway_record* rest) noexcept {
    const keyed& own = *static_cast<Partitioner*>(self);
    if (key == nullptr || size - 1 >= own.longest_whole_key_) [[unlikely]]
      return enter_with_care<Partitioner>(self, key, size, count, rest);
    return own.by_size().place(key, size, count);
  }

  template <class Partitioner>
  [[gnu::noinline]] static std::int32_t enter_with_care(void* self, const std::uint8_t* key,
                                                        std::size_t size, std::int32_t count,
                                                        const keyway_record* rest) noexcept {
    return detail::binding<Partitioner>::partition(self, key, size, count, rest);
  }

  Mapping mapping_;
  bool empty_is_null_;
  key_part part_;
  key_rules rules_;
  const key_placers* placers_ = mapping_.placers();
  std::size_t longest_whole_key_ =
      part_.is_whole_key() && rules_.empty() && placers_ != nullptr ? SIZE_MAX : 0;
  // This member is written to, so it must not share a cache line with what keyed records read.
  alignas(64) null_key_placer null_keys_;
};

}  // namespace keyway

// Use this in place of KEYWAY_PARTITIONER for a class that derives from `keyed`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define KEYWAY_KEYED_PARTITIONER(Partitioner)                               \
  extern "C" const keyway_plugin* keyway_plugin_entry(void) {               \
    static const keyway_plugin plugin = Partitioner::plugin<Partitioner>(); \
    return &plugin;                                                         \
  }                                                                         \
  keyway::key_shortcut keyway::shortcut_of(const void* instance) noexcept { \
    return static_cast<const Partitioner*>(instance)->shortcut();           \
  }
// NOLINTEND(bugprone-macro-parentheses)
