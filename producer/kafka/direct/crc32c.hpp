// Computes the checksum of a record batch.
#pragma once

#include <cstdint>
#include <string_view>

namespace keyway {

// This uses the processor's CRC instruction if there is one, and otherwise the table.
[[nodiscard]] std::uint32_t crc32c(std::string_view bytes) noexcept;
[[nodiscard]] std::uint32_t crc32c_by_table(std::string_view bytes) noexcept;

}  // namespace keyway
