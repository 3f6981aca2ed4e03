#include "base/small_file.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "base/plain_text.hpp"

namespace keyway {

std::string read_small_file(const std::string& path, std::size_t limit) {
  sampled_text text = plain_text(open_file(path));
  while (text.rest && text.start.size() <= limit) {
    const std::string more = read_some(*text.rest, 1U << 20U);
    if (more.empty()) break;
    text.start += more;
  }
  if (text.start.size() > limit)
    throw std::invalid_argument(fmt::format("it is over {} MiB", limit >> 20U));
  return std::move(text.start);
}

}  // namespace keyway
