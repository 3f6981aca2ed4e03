// Applies the `steps` of elastic to a key's word. conformance/placement.md defines the mapping.
#pragma once

#include <cstdint>
#include <vector>

#include "hashing/jump.hpp"
#include "strategies/steps.hpp"

namespace keyway {

// Looks up where one step sends a word. Threads: any, concurrently.
class step_table {
 public:
  explicit step_table(const planned_step& step);

  [[nodiscard]] std::int32_t from() const noexcept { return step_.from; }
  [[nodiscard]] std::int32_t to() const noexcept { return step_.to; }
  [[nodiscard]] bool has_pages() const noexcept { return !page_numbers_.empty(); }

  // Returns the partition of a word that was on `source` at from(). `count` is above from().
  [[nodiscard]] std::int32_t place(std::uint64_t word, std::int32_t source,
                                   std::int32_t count) const noexcept {
    return has_pages() ? place_by_page(word, source, count) : place_by_search(word, source, count);
  }

  // Call it only if has_pages().
  [[nodiscard]] std::int32_t place_by_page(std::uint64_t word, std::int32_t source,
                                           std::int32_t count) const noexcept {
    const std::size_t slot = slot_of(word, step_.from);
    const std::size_t run = (static_cast<std::size_t>(source) * runs) + (slot / page_size);
    const std::uint32_t target = pages_[(page_numbers_[run] * page_size) + (slot % page_size)];
    return static_cast<std::int32_t>(choose(target, static_cast<std::uint32_t>(count), target,
                                            static_cast<std::uint32_t>(source)));
  }

 private:
  // Each old partition's slots are cut into runs, and each run has a page with its slots' targets.
  // Runs whose slots all go to one partition share a page, so the table stays small.
  static constexpr std::size_t page_size = 256;
  static constexpr std::size_t runs = slot_count / page_size;

  [[nodiscard]] std::int32_t place_by_search(std::uint64_t word, std::int32_t source,
                                             std::int32_t count) const noexcept;
  [[nodiscard]] std::uint16_t add_page(std::int32_t target);

  planned_step step_;
  std::vector<std::uint16_t> page_numbers_;
  std::vector<std::uint16_t> pages_;
};

// With no steps, this is the mapping of plain elastic. Threads: any, concurrently.
class step_tables {
 public:
  explicit step_tables(const elastic_steps& steps)
      : base_(steps.base), tables_(steps.steps.begin(), steps.steps.end()) {}

  [[nodiscard]] const std::vector<step_table>& all() const noexcept { return tables_; }

  // `home` is the word's partition at the base, and `count` is at least the base.
  [[nodiscard]] std::int32_t place(std::uint64_t word, std::int32_t home,
                                   std::int32_t count) const noexcept;

 private:
  std::int32_t base_;
  std::vector<step_table> tables_;
};

}  // namespace keyway
