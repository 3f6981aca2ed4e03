// Holds the keys on which `bench` times partitioners.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keys/key_source.hpp"

namespace keyway {

// The pool keeps the first keys of an input in contiguous memory. A short input is extended with
// random draws from its own keys, until there are more than a branch predictor can learn.
class key_pool {
 public:
  explicit key_pool(key_source& source);
  key_pool(const key_pool&) = delete;
  key_pool& operator=(const key_pool&) = delete;

  [[nodiscard]] const std::vector<key_view>& keys() const noexcept { return keys_; }
  [[nodiscard]] std::size_t records_read() const noexcept { return records_read_; }
  [[nodiscard]] double mean_size() const noexcept {
    return static_cast<double>(bytes_.size()) / static_cast<double>(keys_.size());
  }

  // Returns a source that gives all the keys `times` times. Only one thread may use the source, and
  // the pool must outlive it.
  [[nodiscard]] std::unique_ptr<key_source> replay(int times) const;

 private:
  std::string bytes_;
  std::vector<key_view> keys_;
  std::size_t records_read_ = 0;
};

}  // namespace keyway
