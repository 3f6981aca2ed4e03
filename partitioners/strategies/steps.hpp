// Reads and writes the `steps` of elastic, which choose the keys that a growth moves.
// conformance/placement.md defines the text and the mapping.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hashing/split_mix.hpp"

namespace keyway {

inline constexpr unsigned slot_bits = 16;
inline constexpr std::uint32_t slot_count = 1U << slot_bits;
inline constexpr std::size_t max_steps_size = 65'536;
inline constexpr std::size_t max_steps = 64;

// Each step has slots of its own, so that the keys on any partition are spread over all of them.
[[nodiscard]] constexpr std::uint64_t slot_state(std::uint64_t word, std::int32_t from) noexcept {
  return ((static_cast<std::uint64_t>(from) << 32U) ^ word) + split_mix::increment;
}
[[nodiscard]] constexpr std::uint32_t slot_at(std::uint64_t state) noexcept {
  return static_cast<std::uint32_t>(split_mix::top_bits_at(state) >> (64U - slot_bits));
}
[[nodiscard]] constexpr std::uint32_t slot_of(std::uint64_t word, std::int32_t from) noexcept {
  return slot_at(slot_state(word, from));
}

// Sends the slots from `first` to `last`, inclusive, of one old partition to one new partition.
struct slot_move {
  std::int32_t source;
  std::uint32_t first;
  std::uint32_t last;
  std::int32_t target;

  // A place is a source partition, followed by the bits of a slot.
  [[nodiscard]] std::uint64_t place_of(std::uint32_t slot) const noexcept {
    return (static_cast<std::uint64_t>(source) << slot_bits) | slot;
  }

  friend auto operator<=>(const slot_move&, const slot_move&) = default;
};

struct planned_step {
  std::int32_t from = 0;
  std::int32_t to = 0;
  std::vector<slot_move> moves = {};  // These are sorted, and do not overlap.
};

struct elastic_steps {
  std::string function;
  std::int32_t base = 0;
  std::vector<planned_step> steps = {};

  // Throws std::invalid_argument with the cause and the remedy.
  [[nodiscard]] static elastic_steps parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

}  // namespace keyway
