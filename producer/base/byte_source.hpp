#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace keyway {

class byte_source {
 public:
  byte_source() = default;
  byte_source(const byte_source&) = delete;
  byte_source& operator=(const byte_source&) = delete;
  virtual ~byte_source() = default;

  // Fills the buffer, unless the input ends first. Throws std::invalid_argument with the cause.
  virtual std::size_t read(std::span<char> buffer) = 0;

  // The share that has been read, or 0 for a pipe. Threads: any, concurrently.
  [[nodiscard]] virtual double progress() const noexcept = 0;
};

// "-" is standard input. Throws std::invalid_argument with the cause.
[[nodiscard]] std::unique_ptr<byte_source> open_file(const std::string& path);

// `start`, and then `rest`, which may be null.
[[nodiscard]] std::unique_ptr<byte_source> prepend(std::string start,
                                                   std::unique_ptr<byte_source> rest);

// Up to `size` bytes, which are taken from the source.
[[nodiscard]] std::string read_some(byte_source& source, std::size_t size);

}  // namespace keyway
