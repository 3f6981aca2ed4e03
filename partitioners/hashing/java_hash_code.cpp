#include "hashing/java_hash_code.hpp"

#include <cstddef>

namespace keyway {
namespace {

constexpr std::uint32_t replacement_character = 0xfffd;

struct decoded {
  std::uint32_t code_point;
  std::size_t size;
};

// Java replaces the longest start of a valid sequence with one U+FFFD. Unlike Unicode's advice, it
// takes an encoded surrogate as such a start.
decoded decode_multibyte(byte_span bytes) noexcept {
  const std::uint32_t lead = bytes[0];
  if (lead < 0xc2 || lead > 0xf4) return {replacement_character, 1};
  const std::size_t size = std::size_t{2} + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  std::uint32_t lowest = 0x80;
  if (lead == 0xe0) lowest = 0xa0;
  if (lead == 0xf0) lowest = 0x90;
  std::uint32_t highest = lead == 0xf4 ? 0x8f : 0xbf;
  std::uint32_t code_point = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (i == bytes.size() || bytes[i] < lowest || bytes[i] > highest) {
      return {replacement_character, i};
    }
    code_point = (code_point << 6U) | (bytes[i] & 0x3fU);
    lowest = 0x80;
    highest = 0xbf;
  }
  const bool is_surrogate = code_point >= 0xd800 && code_point <= 0xdfff;
  return {is_surrogate ? replacement_character : code_point, size};
}

}  // namespace

std::uint32_t java_hash_code(byte_span key, std::uint32_t hash) noexcept {
  while (!key.empty()) {
    const auto [code_point, size] = key[0] < 0x80 ? decoded{key[0], 1} : decode_multibyte(key);
    if (code_point >= 0x10000) {
      hash = (31 * hash) + 0xd800 + ((code_point - 0x10000) >> 10U);
      hash = (31 * hash) + 0xdc00 + (code_point & 0x3ffU);
    } else {
      hash = (31 * hash) + code_point;
    }
    key = key.subspan(size);
  }
  return hash;
}

}  // namespace keyway
