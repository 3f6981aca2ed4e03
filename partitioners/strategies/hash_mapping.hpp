// Combines the function, the seed and the map that the `hash` partitioner is set to use.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string_view>

#include "options/key_placers.hpp"
#include "strategies/words.hpp"

namespace keyway {

inline constexpr const char* hash_function_names =
    "xxh3|xxh64|xxh32|murmur2|murmur2-mask|kafkajs-legacy|crc32|crc32-unsigned|fnv1a|fnv1a-abs|"
    "fnv1a-mask|fnv1a-unsigned|hashcode-mask|hashcode-rem-abs|hashcode-abs|hashcode-floormod|"
    "murmur2-unsigned|phash2|maxwell-murmur3|spring-long|spring-uuid|seahash";
inline constexpr const char* hash_map_names = "modulo|jump|jumpback";

// Accepts decimal, or hex after 0x. Throws on anything else.
[[nodiscard]] std::uint64_t parse_seed(std::string_view text);

// Applies a function of `hash` with its default seed, for `elastic`. Threads: any, concurrently.
class key_words {
 public:
  // Throws std::invalid_argument if there is no such function.
  explicit key_words(std::string_view function);

  [[nodiscard]] std::uint64_t of(byte_span key) const noexcept { return word_of_(key, seed_); }

  void of(std::span<const keyway_key> keys, std::uint64_t* words) const noexcept;

  [[nodiscard]] bool is_murmur2() const noexcept { return is_murmur2_; }

  // Returns the partition that the function gives without `elastic`.
  [[nodiscard]] std::int32_t home_of(std::uint64_t word, partition_count count) const noexcept {
    return is_signed_ ? floor_modulo(static_cast<std::uint32_t>(word), count) : modulo(word, count);
  }

 private:
  std::uint64_t (*word_of_)(byte_span, std::uint64_t seed) noexcept;
  std::uint64_t seed_;
  bool is_signed_;
  bool is_murmur2_;
};

class hash_mapping {
 public:
  using word = std::uint64_t;

  struct choice {
    std::string_view function;
    std::string_view map;
    std::optional<std::uint64_t> seed;
  };

  hash_mapping(const choice& chosen, host owner);

  [[nodiscard]] std::int32_t place(byte_span key, partition_count count) const noexcept {
    return method_.place_key(this, key.data(), key.size(), count.value());
  }

  // Returns null for a function that can fail a record.
  [[nodiscard]] const key_placers* placers() const noexcept {
    return can_fail_ ? nullptr : &placers_;
  }

  void words_of(std::span<const keyway_key> keys, word* words) const noexcept {
    for (const keyway_key& key : keys) *words++ = method_.word_of({key.data, key.size}, seed_);
  }

  [[nodiscard]] auto placer_for(std::span<const std::uint64_t> words) const noexcept {
    return [this, words](partition_count count, std::int32_t* partitions) {
      method_.place_words(*this, words, count, partitions);
    };
  }

 private:
  friend struct hash_placers;

  // A method combines one hash function with one map.
  struct method {
    key_placer place_key;
    std::uint64_t (*word_of)(byte_span, std::uint64_t seed) noexcept;
    void (*place_words)(const hash_mapping&, std::span<const std::uint64_t>, partition_count,
                        std::int32_t*) noexcept;
  };

  method method_{};
  key_placers placers_{};
  bool can_fail_ = false;
  std::uint64_t seed_ = 0;
  host host_;
};

}  // namespace keyway
