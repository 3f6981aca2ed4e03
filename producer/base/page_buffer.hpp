// Allocates the memory of a large hash table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace keyway {

// The memory starts as zeros, and grows without being copied. It uses huge pages where the system
// has them, because a table that is probed at random otherwise spends its time on TLB misses.
class page_buffer {
 public:
  explicit page_buffer(std::size_t size);
  page_buffer(const page_buffer&) = delete;
  page_buffer& operator=(const page_buffer&) = delete;
  ~page_buffer();

  [[nodiscard]] std::uint8_t* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  // This may change the address of the data.
  void resize(std::size_t size);

  void swap(page_buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  void adopt(void* pages, std::size_t size);

  std::uint8_t* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace keyway
