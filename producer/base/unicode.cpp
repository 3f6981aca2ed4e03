#include "base/unicode.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "options/option_text.hpp"

namespace keyway {
namespace {

class utf16_source final : public byte_source {
 public:
  utf16_source(std::unique_ptr<byte_source> text, const char* encoding)
      : text_(std::move(text)), converter_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1)
      throw std::invalid_argument("this system's iconv cannot read UTF-16: save the file as UTF-8");
  }
  ~utf16_source() override { iconv_close(converter_); }

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size() && (!unread_.empty() || decode_block())) {
      const std::size_t copied = unread_.copy(&buffer[filled], buffer.size() - filled);
      unread_.remove_prefix(copied);
      filled += copied;
    }
    return filled;
  }

  [[nodiscard]] double progress() const noexcept override { return text_->progress(); }

 private:
  bool decode_block() {
    const std::string block = read_some(*text_, 64U << 10U);
    pending_ += block;
    decoded_.resize(2 * pending_.size());
    char* input = pending_.data();
    char* output = decoded_.data();
    std::size_t input_left = pending_.size();
    std::size_t room = decoded_.size();
    // EINVAL means that the block ends inside a character, which the next block may complete.
    if (iconv(converter_, &input, &input_left, &output, &room) == SIZE_MAX &&
        (errno != EINVAL || block.empty())) {
      throw std::invalid_argument(
          "the UTF-16 text contains half a character, so it is truncated or damaged: save the file "
          "again, as UTF-8 if you can");
    }
    pending_.erase(0, pending_.size() - input_left);
    unread_ = {decoded_.data(), output};
    return !block.empty();
  }

  std::unique_ptr<byte_source> text_;
  iconv_t converter_;
  std::string pending_;
  std::string decoded_;
  std::string_view unread_;
};

std::optional<std::uint64_t> escaped_unit(std::string_view text) noexcept {
  if (!text.starts_with("\\u") || text.size() < 6) return std::nullopt;
  return parse_unsigned(text.substr(2, 4), 16);
}

}  // namespace

code_point first_code_point(std::string_view text) noexcept {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::int32_t value = *bytes;
  const auto size = value < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &value);
  if (size < 0) return {};
  return {static_cast<char32_t>(value), static_cast<std::size_t>(size), true};
}

bool is_utf8(std::string_view bytes) noexcept {
  const char* const start = bytes.data();
  while (!bytes.empty()) {
    // Most text is ASCII, which is checked eight bytes at a time. The last eight may overlap.
    std::uint64_t word = UINT64_MAX;
    const std::size_t size = std::min(bytes.size(), sizeof word);
    if (bytes.data() + size - start >= 8) std::memcpy(&word, bytes.data() + size - 8, sizeof word);
    if ((word & 0x8080'8080'8080'8080U) == 0) {
      bytes.remove_prefix(size);
      continue;
    }
    if (static_cast<unsigned char>(bytes.front()) < 0x80) {
      bytes.remove_prefix(1);
      continue;
    }
    const code_point next = first_code_point(bytes);
    if (!next.is_valid) return false;
    bytes.remove_prefix(next.size);
  }
  return true;
}

std::optional<char32_t> take_unicode_escape(std::string_view& text) noexcept {
  const auto first = escaped_unit(text);
  if (!first) return std::nullopt;
  text.remove_prefix(6);
  const std::uint64_t low =
      *first >= 0xd800 && *first < 0xdc00 ? escaped_unit(text).value_or(0) : 0;
  if (low < 0xdc00 || low >= 0xe000) return static_cast<char32_t>(*first);
  text.remove_prefix(6);
  return static_cast<char32_t>(0x10000 + ((*first - 0xd800) << 10U) + (low - 0xdc00));
}

void append_utf8(std::string& text, char32_t letter) {
  std::array<std::uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<std::int32_t>(letter), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(size));
}

std::unique_ptr<byte_source> from_utf16(std::unique_ptr<byte_source> text, const char* encoding) {
  return std::make_unique<utf16_source>(std::move(text), encoding);
}

}  // namespace keyway
