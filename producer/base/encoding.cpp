#include "base/encoding.hpp"

#include <openssl/evp.h>

#include "options/option_text.hpp"

namespace keyway {

bytes_or_none from_hex(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("\\x")) text.remove_prefix(2);
  if (text.size() > 2 && (text.starts_with("X'") || text.starts_with("x'")) && text.ends_with('\''))
    text = text.substr(2, text.size() - 3);
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    const auto byte = parse_unsigned(text.substr(at, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    text.append({digits[byte / 16U], digits[byte % 16U]});
  }
  return text;
}

bytes_or_none from_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  if (text.size() % 4 == 1) return std::nullopt;
  std::string bytes;
  std::size_t bits = 0;
  unsigned pending = 0;
  for (char letter : text) {
    if (letter == '-') letter = '+';
    if (letter == '_') letter = '/';
    const std::size_t digit = digits.find(letter);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = (bits << 6U) | digit;
    pending += 6;
    if (pending < 8) continue;
    pending -= 8;
    bytes += static_cast<char>(bits >> pending);
  }
  return bytes;
}

bytes_or_none from_escaped(std::string_view text) {
  constexpr std::string_view names = "tnr\\'\"";
  constexpr std::string_view meanings = "\t\n\r\\'\"";
  if (text.size() > 2 && (text.starts_with("b'") || text.starts_with("b\"")) &&
      text.back() == text[1]) {
    text = text.substr(2, text.size() - 3);
  }
  std::string bytes;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    bytes += text.substr(0, at);
    const std::string_view code = text.substr(at + 1, 3);
    if (const std::size_t named = code.empty() ? names.npos : names.find(code[0]);
        named != names.npos) {
      bytes += meanings[named];
      text.remove_prefix(at + 2);
      continue;
    }
    const auto byte =
        code.starts_with('x') ? parse_unsigned(code.substr(1), 16) : parse_unsigned(code, 8);
    if (code.size() < 3 || !byte || *byte > UINT8_MAX) return std::nullopt;
    bytes += static_cast<char>(*byte);
    text.remove_prefix(at + 4);
  }
  return bytes += text;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

}  // namespace keyway
