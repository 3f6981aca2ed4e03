#pragma once

#include <cstdint>
#include <string_view>

namespace keyway {

// The checksum of a record batch, by the processor's instruction where it has one.
[[nodiscard]] std::uint32_t crc32c(std::string_view bytes) noexcept;
[[nodiscard]] std::uint32_t crc32c_by_table(std::string_view bytes) noexcept;

}  // namespace keyway
