// Numbers distinct keys from 0, for work that follows each record.
#pragma once

#include <cstdint>
#include <deque>
#include <keyway/partitioner.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "placement/placement.hpp"

namespace keyway {

using key_id = std::uint32_t;
inline constexpr key_id null_key_id = std::numeric_limits<key_id>::max();

class key_index {
 public:
  key_index() = default;
  key_index(const key_index&) = delete;
  key_index& operator=(const key_index&) = delete;

  key_id add(key_view key, std::uint64_t records);

  // Returns null_key_id for a key that was never added.
  [[nodiscard]] key_id find(key_view key) const;
  [[nodiscard]] key_view key(key_id id) const {
    return id == null_key_id ? key_view() : key_view(keys_[id]);
  }
  [[nodiscard]] std::uint64_t records(key_id id) const { return records_[id]; }
  [[nodiscard]] key_id size() const noexcept { return static_cast<key_id>(keys_.size()); }

  // This is an estimate.
  [[nodiscard]] std::size_t bytes_used() const noexcept {
    return key_bytes_ + (128 * keys_.size());
  }

  [[nodiscard]] stream_summary summary() const;

 private:
  std::deque<std::string> keys_;
  std::vector<std::uint64_t> records_;
  std::unordered_map<std::string_view, key_id> ids_;
  std::uint64_t null_keys_ = 0;
  std::size_t key_bytes_ = 0;
};

}  // namespace keyway
