#include "base/plain_text.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/decompress.hpp"
#include "base/unicode.hpp"

namespace keyway {
namespace {

constexpr std::size_t sample_size = 64U << 10U;

bool is_zstd(std::string_view start) {
  const bool skippable_frame =
      !start.empty() && (start[0] & 0xf0) == 0x50 && start.substr(1).starts_with("\x2a\x4d\x18");
  return skippable_frame || start.starts_with("\x28\xb5\x2f\xfd");
}

class cr_source final : public byte_source {
 public:
  explicit cr_source(std::unique_ptr<byte_source> text) : text_(std::move(text)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = text_->read(buffer);
    std::ranges::replace(buffer.first(size), '\r', '\n');
    return size;
  }

  [[nodiscard]] double progress() const noexcept override { return text_->progress(); }

 private:
  std::unique_ptr<byte_source> text_;
};

// A file with CR line ends may still have a few LFs, inside cells or at its end.
bool ends_lines_with_cr(std::string_view start) {
  return start.find("\r\n") == std::string_view::npos &&
         std::ranges::count(start, '\r') > 2 * std::ranges::count(start, '\n');
}

sampled_text take_sample(std::unique_ptr<byte_source> source) {
  constexpr std::size_t largest_sample = 64 * sample_size;
  const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  sampled_text text{.start = {}, .rest = std::move(source)};
  do {
    const std::size_t request = std::max(sample_size, text.start.size());
    const std::string more = read_some(*text.rest, request);
    text.start += more;
    if (more.size() < request) text.rest.reset();
  } while (text.rest && text.start.size() < largest_sample &&
           std::ranges::count_if(text.start, is_line_end) < 16);
  return text;
}

std::unique_ptr<byte_source> rejoined(sampled_text& text) {
  return prepend(std::move(text.start), std::move(text.rest));
}

}  // namespace

sampled_text unpacked(std::unique_ptr<byte_source> file) {
  sampled_text text = take_sample(std::move(file));
  for (int layers = 0; text.start.starts_with("\x1f\x8b") || is_zstd(text.start); ++layers) {
    if (layers == 2) throw std::invalid_argument("it is compressed three times: decompress it");
    auto codec = is_zstd(text.start) ? zstd_decompressor() : gzip_decompressor();
    text = take_sample(decompressed(rejoined(text), std::move(codec)));
  }
  return text;
}

const char* marked_utf16(std::string_view start) noexcept {
  if (start.starts_with("\xff\xfe")) return "UTF-16LE";
  return start.starts_with("\xfe\xff") ? "UTF-16BE" : nullptr;
}

sampled_text plain_text(sampled_text text, const char* utf16) {
  if (utf16 == nullptr) utf16 = marked_utf16(text.start);
  if (utf16 != nullptr) text = take_sample(from_utf16(rejoined(text), utf16));
  if (ends_lines_with_cr(text.start)) {
    text = take_sample(std::make_unique<cr_source>(rejoined(text)));
  }
  if (text.start.starts_with("\xef\xbb\xbf")) text.start.erase(0, 3);
  return text;
}

}  // namespace keyway
