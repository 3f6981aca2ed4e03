// Decompresses gzip and zstd, for files and for Kafka's record batches.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/byte_source.hpp"

namespace keyway {

// Decompresses any number of frames in a row, a piece at a time.
class decompressor {
 public:
  explicit decompressor(const char* name) noexcept : name_(name) {}
  decompressor(const decompressor&) = delete;
  decompressor& operator=(const decompressor&) = delete;
  virtual ~decompressor() = default;

  [[nodiscard]] const char* name() const noexcept { return name_; }

  // Prepares for a new input, and keeps the memory that it has allocated.
  virtual void reset() = 0;

  // Advances `input` past what it read and `room` past what it wrote. Returns whether it stopped at
  // the end of a frame. Throws std::invalid_argument if the data is damaged.
  virtual bool step(std::string_view& input, std::span<char>& room) = 0;

 private:
  const char* name_;
};

[[nodiscard]] std::unique_ptr<decompressor> gzip_decompressor();
[[nodiscard]] std::unique_ptr<decompressor> zstd_decompressor();

// Reading from the result throws std::invalid_argument if the data is damaged or truncated.
[[nodiscard]] std::unique_ptr<byte_source> decompressed(std::unique_ptr<byte_source> compressed,
                                                        std::unique_ptr<decompressor> codec);

}  // namespace keyway
