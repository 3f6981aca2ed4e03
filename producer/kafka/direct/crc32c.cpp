#include "kafka/direct/crc32c.hpp"

#include <array>
#include <cstring>

namespace keyway {
namespace {

constexpr auto castagnoli_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0x82f63b78U);
    table[byte] = crc;
  }
  return table;
}();

std::uint32_t extend_by_table(std::uint32_t crc, std::string_view bytes) noexcept {
  for (const char byte : bytes)
    crc = (crc >> 8U) ^ castagnoli_table[(crc ^ static_cast<std::uint8_t>(byte)) & 0xffU];
  return crc;
}

#ifdef __x86_64__
[[gnu::target("sse4.2")]] std::uint32_t crc32c_by_instruction(std::string_view bytes) noexcept {
  std::uint64_t crc = UINT32_MAX;
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    crc = __builtin_ia32_crc32di(crc, word);
  }
  return ~extend_by_table(static_cast<std::uint32_t>(crc), bytes);
}
#endif

}  // namespace

std::uint32_t crc32c_by_table(std::string_view bytes) noexcept {
  return ~extend_by_table(UINT32_MAX, bytes);
}

std::uint32_t crc32c(std::string_view bytes) noexcept {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return crc32c_by_instruction(bytes);
#endif
  return crc32c_by_table(bytes);
}

}  // namespace keyway
