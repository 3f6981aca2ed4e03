// Hands counted keys to a visitor in blocks, which stay in a core's cache.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>

#include "placement/key_census.hpp"

namespace keyway {

// The keys are valid during the call.
using key_sink = std::function<void(std::span<const counted_key>)>;

class key_blocks {
 public:
  explicit key_blocks(const key_sink& sink) : sink_(&sink) {}

  void add(const counted_key& key) {
    keys_[size_++] = key;
    if (size_ == keys_.size()) flush();
  }

  void flush() { (*sink_)(std::span(keys_).first(std::exchange(size_, 0))); }

 private:
  const key_sink* sink_;
  std::array<counted_key, 256> keys_;
  std::size_t size_ = 0;
};

}  // namespace keyway
