#include "decode/envelope.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/encoding.hpp"

namespace keyway {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t uuid_size = 16;
constexpr std::size_t glue_prefix = 2 + uuid_size;

std::optional<envelope> after_prefix(std::string_view bytes, framing kind, std::string_view magic,
                                     std::size_t id_size) noexcept {
  if (bytes.size() < magic.size() + id_size || !bytes.starts_with(magic)) return std::nullopt;
  return envelope{.kind = kind,
                  .id = bytes.substr(magic.size(), id_size),
                  .body = bytes.substr(magic.size() + id_size)};
}

}  // namespace

std::optional<envelope> envelope_opener::open(std::string_view bytes, framing kind) {
  switch (kind) {
    case framing::bare:
      return envelope{.body = bytes};
    case framing::registry:
      return after_prefix(bytes, kind, "\0"sv, 4);
    case framing::single_object:
      return after_prefix(bytes, kind, "\xc3\x01", 8);
    case framing::apicurio:
      return after_prefix(bytes, kind, "\0"sv, 8);
    case framing::glue: {
      if (!is_compressed_by_glue(bytes)) return after_prefix(bytes, kind, "\3\0"sv, uuid_size);
      envelope packed{
          .kind = kind, .id = bytes.substr(2, uuid_size), .body = bytes.substr(glue_prefix)};
      inflate(packed);
      return packed;
    }
    default:
      return std::nullopt;
  }
}

envelope envelope_opener::detect(const payload& data) {
  if (const auto& header = data.confluent_header) {
    const auto named = header->starts_with('\1')
                           ? after_prefix(*header, framing::registry, "\1", uuid_size)
                           : open(*header, framing::registry);
    if (!named)
      return {.kind = framing::registry, .damage = "the header with its schema id is malformed"};
    return {.kind = framing::registry,
            .id = named->id,
            .body = data.bytes,
            .rest_of_header = named->body};
  }
  if (const auto& header = data.apicurio_header; header && header->size() == 8)
    return {.kind = framing::apicurio, .id = *header, .body = data.bytes, .rest_of_header = ""};
  // Confluent has no id 0, so five zeros start Apicurio's longer id.
  const framing kind = data.bytes.starts_with('\3') ? framing::glue
                       : data.bytes.size() > 8 && data.bytes.starts_with("\0\0\0\0\0"sv)
                           ? framing::apicurio
                           : framing::registry;
  return open(data.bytes, kind).value_or(envelope{.body = data.bytes});
}

void envelope_opener::inflate(envelope& packed) {
  constexpr std::size_t largest = 4U << 20U;
  if (!zlib_) zlib_ = gzip_decompressor();
  zlib_->reset();
  std::string_view input = packed.body;
  std::size_t filled = 0;
  try {
    for (bool has_ended = false; !has_ended;) {
      if (filled == largest) {
        packed.damage = "it is over 4 MiB when decompressed";
        return;
      }
      if (filled == inflated_.size()) inflated_.resize(std::max<std::size_t>(2 * filled, 4096));
      std::span<char> room = std::span(inflated_).subspan(filled);
      has_ended = zlib_->step(input, room);
      filled = inflated_.size() - room.size();
      if (!has_ended && !room.empty()) throw std::invalid_argument("truncated");
    }
    packed.body = std::string_view(inflated_).substr(0, filled);
  } catch (const std::invalid_argument&) {
    packed.damage = "its compressed data is damaged or truncated";
  }
}

bool is_compressed_by_glue(std::string_view bytes) noexcept {
  // Every zlib stream with the default window starts with an 'x'.
  return bytes.size() > glue_prefix && bytes.starts_with("\3\5") && bytes[glue_prefix] == 'x';
}

std::string uuid_text(std::string_view bytes) {
  std::string text = to_hex(bytes);
  for (const std::size_t at : {20U, 16U, 12U, 8U}) text.insert(at, 1, '-');
  return text;
}

}  // namespace keyway
