// Reads a whole file that fits in memory, such as a config, a schema or a checkpoint.
#pragma once

#include <string>

namespace keyway {

// Each function throws std::invalid_argument with the cause alone, so the caller adds the file's
// name. `limit` is the most bytes that the result may have.

[[nodiscard]] std::string read_small_bytes(const std::string& path, std::size_t limit);

// Decodes the bytes as plain_text() does, and refuses a result that contains a zero byte.
[[nodiscard]] std::string text_of(std::string bytes, std::size_t limit);

[[nodiscard]] inline std::string read_small_file(const std::string& path,
                                                 std::size_t limit = 16U << 20U) {
  return text_of(read_small_bytes(path, limit), limit);
}

}  // namespace keyway
