#include "base/small_file.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "base/plain_text.hpp"

namespace keyway {
namespace {

std::string read_to_end(sampled_text text, std::size_t limit) {
  while (text.rest && text.start.size() <= limit) {
    const std::string more = read_some(*text.rest, 64U << 10U);
    if (more.empty()) break;
    text.start += more;
  }
  if (text.start.size() > limit)
    throw std::invalid_argument(fmt::format("it is over {} MiB", limit >> 20U));
  return std::move(text.start);
}

}  // namespace

std::string read_small_bytes(const std::string& path, std::size_t limit) {
  return read_to_end({.start = {}, .rest = open_file(path)}, limit);
}

std::string text_of(std::string bytes, std::size_t limit) {
  std::string text = read_to_end(plain_text(unpacked(prepend(std::move(bytes), nullptr))), limit);
  if (text.find('\0') == std::string::npos) return text;
  throw std::invalid_argument(
      "it contains zero bytes, so it is probably binary, or UTF-16 with no byte-order mark: save "
      "it as UTF-8");
}

}  // namespace keyway
