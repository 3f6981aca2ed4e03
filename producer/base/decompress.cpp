#include "base/decompress.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <utility>

namespace keyway {
namespace {

class unpacking_source : public byte_source {
 public:
  unpacking_source(const char* name, std::unique_ptr<byte_source> packed)
      : name_(name), packed_(std::move(packed)) {}

  std::size_t read(std::span<char> buffer) final {
    std::span<char> room = buffer;
    while (!room.empty()) {
      if (unread_.empty()) unread_ = std::span(block_).first(packed_->read(block_));
      const bool input_ended = unread_.empty();
      if (input_ended && between_frames_) break;
      const std::size_t room_before = room.size();
      between_frames_ = unpack(unread_, room, between_frames_);
      if (input_ended && !between_frames_ && room.size() == room_before) {
        throw std::invalid_argument(fmt::format(
            "the {} data is truncated, so keys are missing: copy or export the file again", name_));
      }
    }
    return buffer.size() - room.size();
  }

  [[nodiscard]] double progress() const noexcept final { return packed_->progress(); }

 protected:
  // Drops what it has used from both spans, and returns whether a frame has ended.
  virtual bool unpack(std::span<char>& input, std::span<char>& room, bool starts_frame) = 0;

  [[noreturn]] void damaged(const char* cause) const {
    throw std::invalid_argument(
        fmt::format("the {} data is damaged ({}): copy or export the file again", name_, cause));
  }

 private:
  const char* name_;
  std::unique_ptr<byte_source> packed_;
  std::string block_ = std::string(64U << 10U, '\0');
  std::span<char> unread_;
  bool between_frames_ = true;
};

class gzip_source final : public unpacking_source {
 public:
  explicit gzip_source(std::unique_ptr<byte_source> packed)
      : unpacking_source("gzip", std::move(packed)) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, gzip_wrapper + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~gzip_source() override { inflateEnd(&stream_); }

 private:
  bool unpack(std::span<char>& input, std::span<char>& room, bool starts_frame) override {
    if (starts_frame) {
      // Block devices pad with zeros, which gzip itself accepts.
      while (!input.empty() && input.front() == '\0') input = input.subspan(1);
      if (input.empty()) return true;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      damaged(stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    input = input.last(stream_.avail_in);
    room = room.last(stream_.avail_out);
    return status == Z_STREAM_END;
  }

  z_stream stream_{};
};

class zstd_source final : public unpacking_source {
 public:
  explicit zstd_source(std::unique_ptr<byte_source> packed)
      : unpacking_source("zstd", std::move(packed)), stream_(ZSTD_createDCtx()) {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  ~zstd_source() override { ZSTD_freeDCtx(stream_); }

 private:
  bool unpack(std::span<char>& input, std::span<char>& room, bool /*starts_frame*/) override {
    ZSTD_inBuffer from{.src = input.data(), .size = input.size(), .pos = 0};
    ZSTD_outBuffer to{.dst = room.data(), .size = room.size(), .pos = 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      throw std::invalid_argument(
          "the zstd data needs a window of over 128 MiB: pipe it in through zstd -dc --long=31");
    }
    if (ZSTD_isError(status) != 0) damaged(ZSTD_getErrorName(status));
    input = input.subspan(from.pos);
    room = room.subspan(to.pos);
    return status == 0;
  }

  ZSTD_DCtx* stream_;
};

}  // namespace

std::unique_ptr<byte_source> from_gzip(std::unique_ptr<byte_source> packed) {
  return std::make_unique<gzip_source>(std::move(packed));
}

std::unique_ptr<byte_source> from_zstd(std::unique_ptr<byte_source> packed) {
  return std::make_unique<zstd_source>(std::move(packed));
}

}  // namespace keyway
