#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/placement.hpp"

namespace keyway {

// Keeps the keys with the most records. Ties go to the lower key, so the order of offers is moot.
class hottest_keys {
 public:
  static constexpr std::size_t kept = 10;

  // Each key once.
  void offer(std::string_view key, std::uint64_t records) {
    if (keys_.size() < kept || records >= keys_.back().records) insert(key, records);
  }

  // The hottest first.
  [[nodiscard]] const std::vector<hot_key>& keys() const noexcept { return keys_; }

 private:
  void insert(std::string_view key, std::uint64_t records);

  std::vector<hot_key> keys_;
};

}  // namespace keyway
