#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/placement.hpp"

namespace keyway {

// The heaviest keys of a stream, in bounded memory. When it is full, the lighter half is forgotten,
// so a size is never too high, and is exact for a key that was heavy from its first record on.
class frequent_keys {
 public:
  explicit frequent_keys(std::size_t memory) : memory_(memory) {}

  void add(std::string_view key, std::uint64_t load);

  [[nodiscard]] std::vector<hot_key> top(std::size_t most) const;
  [[nodiscard]] bool is_exact() const noexcept { return forgotten_ == 0; }

 private:
  struct entry {
    volume size;
    std::uint64_t missed;  // the most load that it may have had before it was last taken in
  };
  struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void forget_lighter_half();

  std::size_t memory_;
  std::size_t used_ = 0;
  std::uint64_t forgotten_ = 0;
  std::unordered_map<std::string, entry, text_hash, std::equal_to<>> entries_;
};

}  // namespace keyway
