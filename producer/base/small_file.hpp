#pragma once

#include <string>

namespace keyway {

// A whole text file, as UTF-8 however it was saved. Throws std::invalid_argument with the cause,
// also past `limit` bytes.
[[nodiscard]] std::string read_small_file(const std::string& path, std::size_t limit = 16U << 20U);

}  // namespace keyway
