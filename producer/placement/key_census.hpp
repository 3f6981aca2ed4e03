// Summarises distinct keys: how many there are, and which are the heaviest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement/placement.hpp"

namespace keyway {

struct counted_key {
  key_view key;
  volume size;
  // The key represents this many distinct keys. That is 1 unless only a sample is counted.
  std::uint32_t stands_for = 1;
};

// Ties go to the lower key, so the order in which keys are added does not matter.
class alignas(64) key_census {
 public:
  static constexpr std::size_t named_keys = 32;
  static constexpr std::size_t profiled_keys = 1000;

  // Add each key only once. Its bytes must outlive the census.
  void add(std::span<const counted_key> keys);

  // The two must have no key in common.
  void add(const key_census& other);

  // Fills in everything except the totals.
  void describe(stream_summary& stream) const;

 private:
  static double square_of(const counted_key& key) noexcept {
    return static_cast<double>(key.size.load) * static_cast<double>(key.size.load) * key.stands_for;
  }
  static bool is_heavier(const counted_key& left, const counted_key& right) noexcept {
    return left.size.load != right.size.load ? left.size.load > right.size.load
                                             : left.key.text() < right.key.text();
  }

  void offer(const counted_key& key) {
    if (heaviest_.size() < profiled_keys || is_heavier(key, heaviest_.front())) keep(key);
  }
  void keep(const counted_key& key);

  std::vector<counted_key> heaviest_;  // This is a heap with the lightest key in front.
  std::uint64_t distinct_keys_ = 0;
  long double squares_ = 0;
};

}  // namespace keyway
