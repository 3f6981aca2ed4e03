#include "hashing/crc32.hpp"

#include <array>
#include <cstddef>

namespace keyway {

constinit const std::array<std::array<std::uint32_t, 256>, 16> crc32_tables = [] {
  constexpr std::uint32_t reflected_polynomial = 0xedb88320U;
  std::array<std::array<std::uint32_t, 256>, 16> result{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : result) {
      for (int bit = 0; bit < 8; ++bit) {
        remainder = (remainder >> 1U) ^ ((remainder & 1U) * reflected_polynomial);
      }
      table[byte] = remainder;
    }
  }
  return result;
}();

namespace {

template <std::size_t BytesAfter>
std::uint32_t remainder_of(std::uint32_t word) noexcept {
  return (crc32_tables[BytesAfter + 3][word & 0xffU] ^
          crc32_tables[BytesAfter + 2][(word >> 8U) & 0xffU]) ^
         (crc32_tables[BytesAfter + 1][(word >> 16U) & 0xffU] ^
          crc32_tables[BytesAfter][word >> 24U]);
}

}  // namespace

std::uint32_t plain_crc32(byte_span key, std::uint32_t running) noexcept {
  std::uint32_t state = ~running;
  for (; key.size() >= 16; key = key.subspan(16)) {
    const std::uint32_t later = remainder_of<8>(load_little32(&key[4])) ^
                                remainder_of<4>(load_little32(&key[8])) ^
                                remainder_of<0>(load_little32(&key[12]));
    state = later ^ remainder_of<12>(load_little32(key.data()) ^ state);
  }
  for (; key.size() >= 4; key = key.subspan(4)) {
    state = remainder_of<0>(load_little32(key.data()) ^ state);
  }
  for (const std::uint8_t byte : key)
    state = crc32_tables[0][(state ^ byte) & 0xffU] ^ (state >> 8U);
  return ~state;
}

}  // namespace keyway
