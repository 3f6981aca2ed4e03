#include "base/page_buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace keyway {

page_buffer::page_buffer(std::size_t size) {
  adopt(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size);
}

page_buffer::~page_buffer() { munmap(data_, size_); }

void page_buffer::resize(std::size_t size) {
  adopt(mremap(data_, size_, size, MREMAP_MAYMOVE), size);
}

void page_buffer::adopt(void* pages, std::size_t size) {
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, size, MADV_HUGEPAGE);
  data_ = static_cast<std::uint8_t*>(pages);
  size_ = size;
}

}  // namespace keyway
