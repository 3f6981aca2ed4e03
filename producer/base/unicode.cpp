#include "base/unicode.hpp"

#include <cstring>
#include <stdexcept>
#include <utility>

namespace keyway {
namespace {

class utf16_source final : public byte_source {
 public:
  utf16_source(std::unique_ptr<byte_source> text, std::endian order)
      : text_(std::move(text)), high_byte_(order == std::endian::big ? 0 : 1) {}

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size() && (position_ < decoded_.size() || decode_block())) {
      const std::size_t copied = decoded_.copy(&buffer[filled], buffer.size() - filled, position_);
      position_ += copied;
      filled += copied;
    }
    return filled;
  }

  [[nodiscard]] double progress() const noexcept override { return text_->progress(); }

 private:
  bool decode_block() {
    const std::string block = read_some(*text_, 64U << 10U);
    if (block.size() % 2 != 0 || (block.empty() && pending_ != 0)) broken();
    decoded_.clear();
    position_ = 0;
    for (std::size_t at = 0; at < block.size(); at += 2) {
      const char32_t unit = (static_cast<unsigned char>(block[at + high_byte_]) * 256U) +
                            static_cast<unsigned char>(block[at + 1 - high_byte_]);
      if (is_low_surrogate(unit) != (pending_ != 0)) broken();
      if (is_high_surrogate(unit)) {
        pending_ = unit;
      } else {
        append_utf8(decoded_, pending_ == 0 ? unit : join_surrogates(pending_, unit));
        pending_ = 0;
      }
    }
    return !block.empty();
  }

  [[noreturn]] static void broken() {
    throw std::invalid_argument(
        "the UTF-16 text holds half a character, so it is truncated or damaged: save it again, "
        "as UTF-8 if you can");
  }

  std::unique_ptr<byte_source> text_;
  std::size_t high_byte_;
  std::string decoded_;
  std::size_t position_ = 0;
  char32_t pending_ = 0;
};

}  // namespace

code_point first_code_point(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {.value = lead, .size = 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t value = lead & (0x7fU >> size);
  for (std::size_t at = 1; at < size; ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (std::countl_one(byte) != 1) return {};
    value = (value << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (value < least[size] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000)) return {};
  return {.value = value, .size = size};
}

bool is_utf8(std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    std::uint64_t word = UINT64_MAX;
    if (bytes.size() >= sizeof word) std::memcpy(&word, bytes.data(), sizeof word);
    const bool is_ascii = (word & 0x8080'8080'8080'8080U) == 0;
    const std::size_t size = is_ascii ? sizeof word : first_code_point(bytes).size;
    if (size == 0) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

void append_utf8(std::string& text, char32_t letter) {
  if (letter < 0x80) {
    text += static_cast<char>(letter);
    return;
  }
  unsigned following = 1U + (letter >= 0x800 ? 1U : 0U) + (letter >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xff80U >> following) | (letter >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((letter >> (6 * following)) & 0x3fU));
}

bool looks_like_utf8(std::string_view text) noexcept {
  int owed = 0;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < 0x80 && owed == 0) continue;
    const int ones = std::countl_one(static_cast<unsigned char>(letter));
    if ((ones == 1) != (owed > 0) || ones > 4) return false;
    owed = ones == 1 ? owed - 1 : ones - 1;
  }
  return owed == 0;
}

std::unique_ptr<byte_source> from_utf16(std::unique_ptr<byte_source> text, std::endian order) {
  return std::make_unique<utf16_source>(std::move(text), order);
}

}  // namespace keyway
