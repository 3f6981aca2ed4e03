#include "kafka/direct/batch_writer.hpp"

#include <lz4frame.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

#include "kafka/direct/crc32c.hpp"
#include "kafka/direct/wire.hpp"

namespace keyway {
namespace {

constexpr std::size_t batch_header_size = 61;

char* put_zigzag(char* out, std::int64_t number) noexcept {
  auto rest = (static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? UINT64_MAX : 0);
  for (; rest >= 0x80; rest >>= 7U) *out++ = static_cast<char>(rest | 0x80U);
  *out++ = static_cast<char>(rest);
  return out;
}

char* put_length_of(char* out, const nullable_bytes& field) noexcept {
  return put_zigzag(out, field ? std::ssize(*field) : -1);
}

char* put_text(char* out, std::string_view text) { return out + text.copy(out, text.size()); }

std::size_t gzip_into(std::span<char> room, std::span<char> plain) {
  constexpr int window_with_gzip_header = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_with_gzip_header, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return 0;
  stream.next_in = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = reinterpret_cast<Bytef*>(room.data());
  stream.avail_out = static_cast<uInt>(room.size());
  const bool is_whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  deflateEnd(&stream);
  return is_whole ? stream.total_out : 0;
}

// Returns the compressed size, or 0 on failure.
std::size_t compress_into(std::span<char> room, std::span<char> plain, unsigned codec) {
  std::size_t size = room.size();
  if (codec == 1) return gzip_into(room, plain);
  if (codec == 2)
    return snappy_compress(plain.data(), plain.size(), room.data(), &size) == SNAPPY_OK ? size : 0;
  if (codec == 3) {
    // Kafka's reader accepts only independent blocks.
    LZ4F_preferences_t choices{};
    choices.frameInfo.blockMode = LZ4F_blockIndependent;
    size = LZ4F_compressFrame(room.data(), room.size(), plain.data(), plain.size(), &choices);
    return LZ4F_isError(size) != 0 ? 0 : size;
  }
  size = ZSTD_compress(room.data(), room.size(), plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT);
  return ZSTD_isError(size) != 0 ? 0 : size;
}

}  // namespace

std::string_view write_body(const record_view& record, char* room, std::uint8_t& key_start) {
  char* out = put_length_of(room, record.key);
  key_start = static_cast<std::uint8_t>(out - room);
  out = put_length_of(put_text(out, record.key.value_or("")), record.value);
  out = put_text(put_text(out, record.value.value_or("")), record.encoded_headers);
  return {room, out};
}

record_batch::record_batch(std::size_t expected_bytes) {
  bytes_.reserve(batch_header_size + expected_bytes);
  bytes_.resize(batch_header_size);
}

void record_batch::add(std::int64_t timestamp, std::string_view body) {
  if (records_ == 0) first_timestamp_ = timestamp;
  latest_timestamp_ = std::max(latest_timestamp_, timestamp);
  const auto time_delta = static_cast<std::int64_t>(static_cast<std::uint64_t>(timestamp) -
                                                    static_cast<std::uint64_t>(first_timestamp_));
  // The first byte is the record's attributes, which are unused.
  std::array<char, 16> deltas{};
  const char* deltas_end = put_zigzag(put_zigzag(&deltas[1], time_delta), records_++);
  const std::string_view before_body(deltas.data(), deltas_end);
  std::array<char, 32> head{};
  char* end = put_zigzag(head.data(), std::ssize(before_body) + std::ssize(body));
  bytes_.append(head.data(), put_text(end, before_body)).append(body);
}

void record_batch::compress(unsigned codec) {
  const std::span<char> plain = std::span(bytes_).subspan(batch_header_size);
  // Snappy's bound is the largest of the four.
  std::string packed(batch_header_size + snappy_max_compressed_length(plain.size()) + 64, '\0');
  const std::size_t size =
      compress_into(std::span(packed).subspan(batch_header_size), plain, codec);
  if (size == 0) throw std::runtime_error("cannot compress a batch");
  if (size >= plain.size()) return;
  bytes_ = packed.substr(0, batch_header_size + size);
  codec_ = codec;
}

void record_batch::stamp(producer_identity producer, std::int32_t sequence) {
  constexpr unsigned is_transactional = 16;
  constexpr std::size_t checked_from = 21;
  constexpr std::size_t counted_from = 12;
  request_body checked;
  checked.put(static_cast<std::uint16_t>(codec_ | is_transactional)).put(records_ - 1);
  checked.put(first_timestamp_).put(latest_timestamp_);
  checked.put(producer.id).put(producer.epoch).put(sequence).put(records_);
  put_text(&bytes_[checked_from], checked.bytes());

  request_body head;
  head.put(std::int64_t{0}).put(static_cast<std::int32_t>(bytes_.size() - counted_from));
  head.put(std::int32_t{-1}).put(std::int8_t{2});  // These are the leader's epoch and the format.
  put_text(bytes_.data(), head.put(crc32c(bytes().substr(checked_from))).bytes());
}

}  // namespace keyway
