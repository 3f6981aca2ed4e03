#include "commands/check/sample_keys.hpp"

#include "hashing/split_mix.hpp"

namespace keyway {

std::vector<std::string> numeric_keys(std::size_t count) {
  const auto spacing = static_cast<std::uint32_t>(4'000'000'000U / count);
  split_mix random(1);
  std::vector<std::string> keys(count);
  for (std::size_t at = 0; at < count; ++at) {
    keys[at] = std::to_string((at * spacing) + random.below(spacing));
  }
  return keys;
}

std::vector<std::string> binary_keys(std::size_t count) {
  split_mix random(2);
  std::vector<std::string> keys(count);
  for (std::size_t at = 0; at < count; ++at) {
    keys[at].resize(at % 301);
    for (char& byte : keys[at]) byte = static_cast<char>(random.next());
  }
  return keys;
}

}  // namespace keyway
