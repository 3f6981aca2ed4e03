#include "kafka/direct/inflater.hpp"

#include <lz4frame.h>
#include <snappy-c.h>

#include <string>
#include <utility>

#include "base/owned.hpp"
#include "kafka/direct/wire.hpp"

namespace keyway {
namespace {

// librdkafka writes one block. Java writes xerial's header, and then blocks with their lengths.
class snappy_codec final : public decompressor {
 public:
  snappy_codec() : decompressor("snappy") {}

  void reset() override {
    is_at_start_ = true;
    unread_ = {};
  }

  bool step(std::string_view& input, std::span<char>& room) override {
    constexpr std::size_t xerial_header = 16;
    if (std::exchange(is_at_start_, false)) {
      is_framed_ = input.starts_with("\x82SNAPPY") && input.size() >= xerial_header;
      if (is_framed_) input.remove_prefix(xerial_header);
    }
    if (unread_.empty() && !input.empty()) open_block(input);
    const std::size_t size = unread_.copy(room.data(), room.size());
    unread_.remove_prefix(size);
    room = room.subspan(size);
    return unread_.empty();
  }

 private:
  void open_block(std::string_view& input) {
    // The format's longest copy is 64 bytes, and it is written in three.
    constexpr std::size_t best_ratio = 22;
    cursor blocks(input);
    const std::string_view block =
        is_framed_ ? take_sized<std::int32_t>(blocks) : blocks.bytes(std::ssize(input));
    input = blocks.rest();
    std::size_t size = 0;
    if (snappy_uncompressed_length(block.data(), block.size(), &size) != SNAPPY_OK ||
        size > best_ratio * block.size()) {
      throw std::invalid_argument("a block has an impossible length");
    }
    block_.resize(size);
    if (snappy_uncompress(block.data(), block.size(), block_.data(), &size) != SNAPPY_OK)
      throw std::invalid_argument("a block is damaged");
    unread_ = block_;
  }

  bool is_at_start_ = true;
  bool is_framed_ = false;
  std::string block_;
  std::string_view unread_;
};

class lz4_codec final : public decompressor {
 public:
  lz4_codec() : decompressor("lz4") {
    LZ4F_dctx* context = nullptr;
    LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
    if (context == nullptr) throw std::bad_alloc();
    context_.reset(context);
  }

  void reset() override { LZ4F_resetDecompressionContext(context_.get()); }

  bool step(std::string_view& input, std::span<char>& room) override {
    std::size_t written = room.size();
    std::size_t used = input.size();
    const std::size_t status =
        LZ4F_decompress(context_.get(), room.data(), &written, input.data(), &used, nullptr);
    if (LZ4F_isError(status) != 0) throw std::invalid_argument(LZ4F_getErrorName(status));
    input.remove_prefix(used);
    room = room.subspan(written);
    return status == 0;
  }

 private:
  owned<LZ4F_dctx, LZ4F_freeDecompressionContext> context_;
};

std::unique_ptr<decompressor> decompressor_for(unsigned codec) {
  if (codec == 1) return gzip_decompressor();
  if (codec == 2) return std::make_unique<snappy_codec>();
  if (codec == 3) return std::make_unique<lz4_codec>();
  if (codec == 4) return zstd_decompressor();
  throw damaged_batch("its compression codec is unknown");
}

}  // namespace

inflater::inflater(unsigned codec) : codec_(decompressor_for(codec)) {}

void inflater::start(std::string_view compressed) {
  codec_->reset();
  input_ = compressed;
}

std::size_t inflater::read(std::span<char> room) {
  const std::size_t size = room.size();
  try {
    // A step stops at the end of each frame, even if that frame is empty.
    do {
      codec_->step(input_, room);
    } while (room.size() == size && !input_.empty());
  } catch (const std::invalid_argument&) {
    throw damaged_batch(std::string("its ") + codec_->name() + " data is damaged");
  }
  return size - room.size();
}

}  // namespace keyway
