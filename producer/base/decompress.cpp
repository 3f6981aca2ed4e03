#include "base/decompress.hpp"

#include <fmt/core.h>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

#include <stdexcept>

#include "base/owned.hpp"

namespace keyway {
namespace {

std::invalid_argument damaged_data(const char* codec, const char* cause) {
  return std::invalid_argument(
      fmt::format("the {} data is damaged ({}): copy or export the file again", codec, cause));
}

class gzip_codec final : public decompressor {
 public:
  gzip_codec() : decompressor("gzip") {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    if (inflateInit2(&stream_, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  }
  ~gzip_codec() override { inflateEnd(&stream_); }

  void reset() override {
    inflateReset(&stream_);
    has_ended_ = false;
  }

  bool step(std::string_view& input, std::span<char>& room) override {
    if (has_ended_) {
      // Block devices pad a file with zeros, and gzip itself accepts that.
      while (input.starts_with('\0')) input.remove_prefix(1);
      if (input.empty()) return true;
      reset();
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw damaged_data(name(), stream_.msg != nullptr ? stream_.msg : zError(status));
    input.remove_prefix(input.size() - stream_.avail_in);
    room = room.last(stream_.avail_out);
    has_ended_ = status == Z_STREAM_END;
    return has_ended_;
  }

 private:
  z_stream stream_{};
  bool has_ended_ = false;
};

class zstd_codec final : public decompressor {
 public:
  zstd_codec() : decompressor("zstd"), context_(ZSTD_createDCtx()) {
    if (!context_) throw std::bad_alloc();
  }

  void reset() override { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

  bool step(std::string_view& input, std::span<char>& room) override {
    ZSTD_inBuffer from{.src = input.data(), .size = input.size(), .pos = 0};
    ZSTD_outBuffer to{.dst = room.data(), .size = room.size(), .pos = 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      throw std::invalid_argument(
          "the zstd data needs a window of over 128 MiB: pipe it in through zstd -dc --long=31");
    }
    if (ZSTD_isError(status) != 0) throw damaged_data(name(), ZSTD_getErrorName(status));
    input.remove_prefix(from.pos);
    room = room.subspan(to.pos);
    return status == 0;
  }

 private:
  owned<ZSTD_DCtx, ZSTD_freeDCtx> context_;
};

class decompressed_source final : public byte_source {
 public:
  decompressed_source(std::unique_ptr<byte_source> compressed, std::unique_ptr<decompressor> codec)
      : compressed_(std::move(compressed)), codec_(std::move(codec)) {}

  std::size_t read(std::span<char> buffer) override {
    std::span<char> room = buffer;
    while (!room.empty()) {
      if (unread_.empty()) unread_ = {block_.data(), compressed_->read(block_)};
      const bool input_ended = unread_.empty();
      if (input_ended && between_frames_) break;
      const std::size_t room_before = room.size();
      between_frames_ = codec_->step(unread_, room);
      if (input_ended && !between_frames_ && room.size() == room_before) {
        throw std::invalid_argument(
            fmt::format("the {} data is truncated: copy or export the file again", codec_->name()));
      }
    }
    return buffer.size() - room.size();
  }

  [[nodiscard]] double progress() const noexcept override { return compressed_->progress(); }

 private:
  std::unique_ptr<byte_source> compressed_;
  std::unique_ptr<decompressor> codec_;
  std::string block_ = std::string(64U << 10U, '\0');
  std::string_view unread_;
  bool between_frames_ = true;
};

}  // namespace

std::unique_ptr<decompressor> gzip_decompressor() { return std::make_unique<gzip_codec>(); }
std::unique_ptr<decompressor> zstd_decompressor() { return std::make_unique<zstd_codec>(); }

std::unique_ptr<byte_source> decompressed(std::unique_ptr<byte_source> compressed,
                                          std::unique_ptr<decompressor> codec) {
  return std::make_unique<decompressed_source>(std::move(compressed), std::move(codec));
}

}  // namespace keyway
