// Allocates the memory of large tables. It uses huge pages where the system has them, because such
// a table otherwise spends its time on page faults and TLB misses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>

namespace keyway {

// The memory starts as zeros. Once it is large, it grows without being copied.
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
  std::uint8_t* data_;
  std::size_t size_;
};

// Prefetches the cache lines of a page_buffer whose size is a power of two. It does no harm once
// the buffer has moved, so a thread may use it without the buffer's lock.
class line_fetcher {
 public:
  static constexpr std::size_t line_size = 64;

  line_fetcher() = default;
  explicit line_fetcher(const page_buffer& pages) noexcept
      : start_(pages.data()), mask_(pages.size() - 1) {}

  // The line's number wraps around.
  void fetch(std::size_t line) const noexcept {
    __builtin_prefetch(start_ + ((line * line_size) & mask_), 1);
  }

 private:
  const std::uint8_t* start_ = nullptr;
  std::size_t mask_ = 0;
};

// It leaves small requests to the ordinary heap.
[[nodiscard]] std::pmr::memory_resource& huge_pages() noexcept;

template <class Item>
struct huge_page_allocator {
  using value_type = Item;

  [[nodiscard]] static Item* allocate(std::size_t count) {
    return static_cast<Item*>(huge_pages().allocate(count * sizeof(Item), alignof(Item)));
  }
  static void deallocate(Item* items, std::size_t count) noexcept {
    huge_pages().deallocate(items, count * sizeof(Item), alignof(Item));
  }
  bool operator==(const huge_page_allocator&) const = default;
};

template <class Item>
using large_vector = std::vector<Item, huge_page_allocator<Item>>;

// Pages that are never used cost nothing, but each doubling would copy into fresh ones. So a large
// vector grows eightfold.
template <class Item>
Item& append_to(large_vector<Item>& items, const Item& item) {
  if (items.size() == items.capacity() && items.size() * sizeof(Item) >= 1U << 20U)
    items.reserve(8 * items.size());
  return items.emplace_back(item);
}

}  // namespace keyway
