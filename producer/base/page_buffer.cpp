#include "base/page_buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace keyway {
namespace {

constexpr std::size_t huge_page_size = 2U << 20U;

std::uint8_t* advised(void* pages, std::size_t size) {
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, size, MADV_HUGEPAGE);
  return static_cast<std::uint8_t*>(pages);
}

std::uint8_t* new_pages(std::size_t size) {
  return advised(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                 size);
}

class huge_page_resource final : public std::pmr::memory_resource {
  // Linux aligns a mapping to a huge page only if its size is a multiple of one.
  static std::size_t whole_pages(std::size_t size) noexcept {
    return (size + huge_page_size - 1) / huge_page_size * huge_page_size;
  }

  void* do_allocate(std::size_t size, std::size_t alignment) override {
    if (size < huge_page_size) return std::pmr::new_delete_resource()->allocate(size, alignment);
    return new_pages(whole_pages(size));
  }

  void do_deallocate(void* start, std::size_t size, std::size_t alignment) override {
    if (size < huge_page_size) {
      std::pmr::new_delete_resource()->deallocate(start, size, alignment);
    } else {
      munmap(start, whole_pages(size));
    }
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

page_buffer::page_buffer(std::size_t size) : data_(new_pages(size)), size_(size) {
  // A first read would map the shared page of zeros, and the write that follows would then have to
  // interrupt every other core.
  for (std::size_t at = 0; at < size; at += 4096)
    static_cast<volatile std::uint8_t&>(data_[at]) = 0;
}

page_buffer::~page_buffer() { munmap(data_, size_); }

void page_buffer::resize(std::size_t size) {
  if (size_ < huge_page_size && size >= huge_page_size) {
    // Small pages would stay small if they were moved.
    std::uint8_t* const larger = new_pages(size);
    std::copy_n(data_, size_, larger);
    munmap(std::exchange(data_, larger), size_);
  } else {
    data_ = advised(mremap(data_, size_, size, MREMAP_MAYMOVE), size);
  }
  size_ = size;
}

std::pmr::memory_resource& huge_pages() noexcept {
  static huge_page_resource resource;
  return resource;
}

}  // namespace keyway
