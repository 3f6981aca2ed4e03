// Writes a short key, or a UUID, in a fixed number of bytes, so that a table can hold it in a slot.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "placement/key_bytes.hpp"

namespace keyway {

static_assert(std::endian::native == std::endian::little);

// `front` and `back` are the bytes of the key, padded with zeros, or else the digits of a UUID.
struct key_contents {
  static constexpr std::size_t shortest = 4;
  static constexpr std::uint32_t uuid_form = 15;

  // The key has 4 to 12 bytes. Three overlapping reads need no branch on the size.
  [[nodiscard]] static key_contents of_narrow(key_view key) noexcept {
    const auto word_at = [&](std::size_t at) -> std::uint64_t {
      return load_little32(key.data() + at);
    };
    const std::size_t last = key.size() - 4;
    const std::size_t middle = std::min<std::size_t>(last, 4);
    return {.front = word_at(0) | (word_at(middle) << (8 * middle)),
            .back = word_at(last) >> (8 * (4 + middle - last)),
            .form = form_of(key)};
  }

  // The key has 9 to 16 bytes.
  [[nodiscard]] static key_contents of_wide(key_view key) noexcept {
    key_contents contents{.form = form_of(key)};
    std::memcpy(&contents.front, key.data(), 8);
    std::memcpy(&contents.back, key.data() + key.size() - 8, 8);
    contents.back >>= 8 * (16 - key.size());
    return contents;
  }

  [[nodiscard]] static std::uint32_t form_of(key_view key) noexcept {
    return static_cast<std::uint32_t>(key.size() + 1 - shortest);
  }

  [[nodiscard]] std::uint64_t hash() const noexcept { return mixed_words(front, back, form); }

  std::uint64_t front = 0;
  std::uint64_t back = 0;
  std::uint32_t form = 0;  // This tells the key's size, or that it is a UUID. It is from 1 to 15.
};

// Packs a UUID that is written as Java writes it, in lower case with four hyphens.
class uuid_text {
 public:
  static constexpr std::size_t size = 36;

  // Returns none for any other key.
  [[nodiscard]] static std::optional<key_contents> packed(key_view key) noexcept {
    if (key.size() != size) return std::nullopt;
    const std::uint8_t* const text = key.data();
    const auto four_at = [&](std::size_t group) {
      return load_little32(text + group_starts[group]);
    };
    const auto low = bytes(groups{four_at(0), four_at(1), four_at(2), four_at(3)});
    const auto high = bytes(groups{four_at(4), four_at(5), four_at(6), four_at(7)});
    const auto is_letter = [](bytes tested) { return bytes(tested - 'a' < 6); };
    const auto is_digit = [&](bytes tested) {
      return bytes(tested - '0' < 10) | is_letter(tested);
    };
    const auto are_digits = halves(is_digit(low) & is_digit(high));
    if ((are_digits[0] & are_digits[1]) != UINT64_MAX || text[8] != '-' || text[13] != '-' ||
        text[18] != '-' || text[23] != '-')
      return std::nullopt;
    const auto values = [&](bytes digits) {
      return halves((digits & 15) + (is_letter(digits) & 9));
    };
    const halves both = values(low) | (values(high) << 4U);
    return key_contents{.front = both[0], .back = both[1], .form = key_contents::uuid_form};
  }

  [[nodiscard]] static std::array<std::uint8_t, size> of(const key_contents& uuid) noexcept {
    std::array<std::uint8_t, size> text{};
    text.fill('-');
    for (std::size_t half = 0; half < 2; ++half) {
      const bytes values = bytes(halves{uuid.front, uuid.back} >> (4 * half)) & 15;
      const auto digits = groups(values + '0' + (bytes(values > 9) & ('a' - '9' - 1)));
      for (std::size_t group = 0; group < 4; ++group) {
        const std::uint32_t four = digits[group];
        std::memcpy(&text[group_starts[(4 * half) + group]], &four, sizeof four);
      }
    }
    return text;
  }

 private:
  using bytes = std::uint8_t __attribute__((vector_size(16)));
  using groups = std::uint32_t __attribute__((vector_size(16)));
  using halves = std::uint64_t __attribute__((vector_size(16)));

  // The digits are in groups of four.
  static constexpr std::array<std::size_t, 8> group_starts{0, 4, 9, 14, 19, 24, 28, 32};
};

// This has `Size` bytes of a key's contents, then 4 bits of its form, and then a number. The number
// is a hash in a row that waits to be counted, and a count in a table.
template <std::size_t Size>
struct packed_key {
  static constexpr std::size_t longest = Size;
  static constexpr unsigned number_bits = 28;
  static constexpr std::uint32_t one = 1U << (32 - number_bits);

  [[nodiscard]] static std::uint32_t number_from(std::uint64_t hash) noexcept {
    return static_cast<std::uint32_t>(hash >> (64 - number_bits));
  }

  void set(const key_contents& contents, std::uint32_t number) noexcept {
    std::memcpy(bytes.data(), &contents.front, 8);
    std::memcpy(bytes.data() + 8, &contents.back, Size - 8);
    tag = (number * one) | contents.form;
  }

  [[nodiscard]] key_contents contents() const noexcept {
    key_contents contents{.form = tag % one};
    std::memcpy(&contents.front, bytes.data(), 8);
    std::memcpy(&contents.back, bytes.data() + 8, Size - 8);
    return contents;
  }
  [[nodiscard]] std::uint32_t number() const noexcept { return tag / one; }
  [[nodiscard]] bool is_uuid() const noexcept { return tag % one == key_contents::uuid_form; }
  // Call it only if the key is not a UUID.
  [[nodiscard]] key_view key() const noexcept {
    return {bytes.data(), (tag % one) + key_contents::shortest - 1};
  }

  std::array<std::uint8_t, Size> bytes;
  std::uint32_t tag;
};

// A cache line holds four narrow keys, or three wide ones.
using narrow_key = packed_key<12>;
using wide_key = packed_key<16>;

}  // namespace keyway
