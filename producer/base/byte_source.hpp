// Reads bytes in order from a file, a pipe or memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace keyway {

class byte_source {
 public:
  byte_source() = default;
  byte_source(const byte_source&) = delete;
  byte_source& operator=(const byte_source&) = delete;
  virtual ~byte_source() = default;

  // Fills the buffer, unless the input ends first. Throws std::invalid_argument with the cause.
  virtual std::size_t read(std::span<char> buffer) = 0;

  // Reads `size` bytes without copying them, and returns them after the last `before` bytes that
  // were read. If it cannot, it reads nothing and returns an empty view. The bytes last as long as
  // the source, but another program can change them, so check_intact() must follow their use.
  [[nodiscard]] virtual std::string_view lend(std::size_t /*before*/, std::size_t /*size*/) {
    return {};
  }

  // Throws std::invalid_argument if lent bytes may have been lost.
  virtual void check_intact() const {}

  // Returns the share that has been read, or 0 for a pipe. Any threads may call it at once.
  [[nodiscard]] virtual double progress() const noexcept = 0;
};

// The path "-" means standard input. Throws std::invalid_argument with the cause.
[[nodiscard]] std::unique_ptr<byte_source> open_file(const std::string& path);

// The result yields `start` and then `rest`, which may be null.
[[nodiscard]] std::unique_ptr<byte_source> prepend(std::string start,
                                                   std::unique_ptr<byte_source> rest);

// Takes up to `size` bytes from the source.
[[nodiscard]] std::string read_some(byte_source& source, std::size_t size);

}  // namespace keyway
