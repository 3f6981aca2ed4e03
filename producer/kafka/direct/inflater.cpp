#include "kafka/direct/inflater.hpp"

#include <lz4frame.h>
#include <snappy-c.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <stdexcept>
#include <string>

#include "kafka/direct/wire.hpp"
#include "kafka/reader/handles.hpp"

namespace keyway {
namespace {

[[noreturn]] void refuse_data(const std::string& codec) {
  throw damaged_batch("its " + codec + " data is damaged");
}

class gzip_inflater final : public inflater {
 public:
  gzip_inflater() {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    if (inflateInit2(&stream_, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  }
  ~gzip_inflater() override { inflateEnd(&stream_); }

  void start(std::string_view compressed) override {
    inflateReset(&stream_);
    stream_.next_in = reinterpret_cast<const Bytef*>(compressed.data());
    stream_.avail_in = static_cast<uInt>(compressed.size());
  }

  std::size_t read(std::span<char> room) override {
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) refuse_data("gzip");
    return room.size() - stream_.avail_out;
  }

 private:
  z_stream stream_{};
};

// librdkafka writes one block. Java writes xerial's header, and then blocks with their lengths.
class snappy_inflater final : public inflater {
 public:
  void start(std::string_view compressed) override {
    constexpr std::size_t xerial_header = 16;
    is_framed_ = compressed.starts_with("\x82SNAPPY") && compressed.size() >= xerial_header;
    input_ = compressed.substr(is_framed_ ? xerial_header : 0);
    unread_ = {};
  }

  std::size_t read(std::span<char> room) override {
    while (unread_.empty() && !input_.empty()) open_block();
    const std::size_t size = unread_.copy(room.data(), room.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  void open_block() {
    // The format's longest copy is 64 bytes, written in three.
    constexpr std::size_t best_ratio = 22;
    cursor input(input_);
    const std::string_view block =
        is_framed_ ? take_sized<std::int32_t>(input) : input.bytes(std::ssize(input_));
    input_ = input.rest();
    std::size_t size = 0;
    if (snappy_uncompressed_length(block.data(), block.size(), &size) != SNAPPY_OK ||
        size > best_ratio * block.size()) {
      refuse_data("snappy");
    }
    block_.resize(size);
    if (snappy_uncompress(block.data(), block.size(), block_.data(), &size) != SNAPPY_OK)
      refuse_data("snappy");
    unread_ = block_;
  }

  bool is_framed_ = false;
  std::string_view input_;
  std::string block_;
  std::string_view unread_;
};

class lz4_inflater final : public inflater {
 public:
  lz4_inflater() {
    LZ4F_dctx* made = nullptr;
    LZ4F_createDecompressionContext(&made, LZ4F_VERSION);
    if (made == nullptr) throw std::bad_alloc();
    context_.reset(made);
  }

  void start(std::string_view compressed) override {
    LZ4F_resetDecompressionContext(context_.get());
    input_ = compressed;
  }

  std::size_t read(std::span<char> room) override {
    std::size_t made = room.size();
    std::size_t used = input_.size();
    const std::size_t status =
        LZ4F_decompress(context_.get(), room.data(), &made, input_.data(), &used, nullptr);
    if (LZ4F_isError(status) != 0) refuse_data("lz4");
    input_.remove_prefix(used);
    return made;
  }

 private:
  owned<LZ4F_dctx, LZ4F_freeDecompressionContext> context_;
  std::string_view input_;
};

class zstd_inflater final : public inflater {
 public:
  zstd_inflater() : context_(ZSTD_createDCtx()) {
    if (!context_) throw std::bad_alloc();
  }

  void start(std::string_view compressed) override {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    input_ = {.src = compressed.data(), .size = compressed.size(), .pos = 0};
  }

  std::size_t read(std::span<char> room) override {
    ZSTD_outBuffer output{.dst = room.data(), .size = room.size(), .pos = 0};
    // It stops at the end of each frame, of which there may be several.
    do {
      if (ZSTD_isError(ZSTD_decompressStream(context_.get(), &output, &input_)) != 0)
        refuse_data("zstd");
    } while (output.pos == 0 && input_.pos < input_.size);
    return output.pos;
  }

 private:
  owned<ZSTD_DCtx, ZSTD_freeDCtx> context_;
  ZSTD_inBuffer input_{};
};

}  // namespace

std::unique_ptr<inflater> make_inflater(unsigned codec) {
  switch (codec) {
    case 1:
      return std::make_unique<gzip_inflater>();
    case 2:
      return std::make_unique<snappy_inflater>();
    case 3:
      return std::make_unique<lz4_inflater>();
    case 4:
      return std::make_unique<zstd_inflater>();
    default:
      throw damaged_batch("its compression codec is unknown");
  }
}

}  // namespace keyway
