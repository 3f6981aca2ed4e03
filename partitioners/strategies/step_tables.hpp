// Applies the `steps` of elastic to a key's word. conformance/placement.md defines the mapping.
#pragma once

#include <cstdint>
#include <vector>

#include "hashing/jump.hpp"
#include "strategies/steps.hpp"

namespace keyway {

// Returns the partition at `count` of a word that was on `partition` at `reached`, when no step
// lies between the two counts.
[[nodiscard]] inline std::int32_t jumped(std::uint64_t word, std::int32_t partition,
                                         std::int32_t reached, std::int32_t count) noexcept {
  const std::uint32_t target = jump_back_hash(word, static_cast<std::uint32_t>(count));
  return static_cast<std::int32_t>(choose(target, static_cast<std::uint32_t>(reached),
                                          static_cast<std::uint32_t>(partition), target));
}

// Looks into the pages of a step_table, and stays valid when that is moved. Each old partition's
// slots are cut into runs, and each run has a page with its slots' targets. Runs whose slots all go
// to one partition share a page, so the table stays small.
struct step_pages {
  static constexpr std::size_t page_size = 256;
  static constexpr std::size_t runs = slot_count / page_size;

  // Returns true for the counts that the step adds.
  [[nodiscard]] bool covers(std::int32_t count) const noexcept {
    return static_cast<std::uint32_t>(count - first_count) < added;
  }

  [[nodiscard]] std::int32_t place(std::uint32_t slot, std::int32_t source,
                                   std::int32_t count) const noexcept {
    const std::size_t run = (static_cast<std::uint32_t>(source) * runs) + (slot / page_size);
    const std::uint32_t target = targets[page_offsets[run] + slot];
    return static_cast<std::int32_t>(choose(target, static_cast<std::uint32_t>(count), target,
                                            static_cast<std::uint32_t>(source)));
  }

  std::int32_t first_count = 0;
  std::uint32_t added = 0;
  // Each is its page's position less its run's first slot, and may wrap around.
  const std::uint32_t* page_offsets = nullptr;
  const std::uint16_t* targets = nullptr;
};

// Looks up where one step sends a word. Threads: any, concurrently.
class step_table {
 public:
  explicit step_table(const planned_step& step);

  [[nodiscard]] std::int32_t from() const noexcept { return step_.from; }
  [[nodiscard]] std::int32_t to() const noexcept { return step_.to; }
  [[nodiscard]] bool has_pages() const noexcept { return !page_offsets_.empty(); }

  // Returns the partition of a word that was on `source` at from(). `count` is above from().
  [[nodiscard]] std::int32_t place(std::uint64_t word, std::int32_t source,
                                   std::int32_t count) const noexcept {
    const std::uint32_t slot = slot_of(word, step_.from);
    return has_pages() ? pages().place(slot, source, count) : place_by_search(slot, source, count);
  }

  // Call it only if has_pages().
  [[nodiscard]] step_pages pages() const noexcept {
    return {.first_count = step_.from + 1,
            .added = static_cast<std::uint32_t>(step_.to - step_.from),
            .page_offsets = page_offsets_.data(),
            .targets = pages_.data()};
  }

 private:
  static constexpr std::size_t page_size = step_pages::page_size;
  static constexpr std::size_t runs = step_pages::runs;

  [[nodiscard]] std::int32_t place_by_search(std::uint32_t slot, std::int32_t source,
                                             std::int32_t count) const noexcept;
  [[nodiscard]] std::uint16_t add_page(std::int32_t target);

  planned_step step_;
  std::vector<std::uint32_t> page_offsets_;
  std::vector<std::uint16_t> pages_;
};

// With no steps, this is the mapping of plain elastic. Threads: any, concurrently.
class step_tables {
 public:
  explicit step_tables(const elastic_steps& steps)
      : base_(steps.base), tables_(steps.steps.begin(), steps.steps.end()) {}

  // Returns the pages of a step that starts at the base, or else pages that cover no count.
  [[nodiscard]] step_pages from_base() const noexcept {
    return !tables_.empty() && tables_[0].from() == base_ && tables_[0].has_pages()
               ? tables_[0].pages()
               : step_pages();
  }

  // `home` is the word's partition at the base, and `count` is at least the base.
  [[nodiscard]] std::int32_t place(std::uint64_t word, std::int32_t home,
                                   std::int32_t count) const noexcept;

 private:
  std::int32_t base_;
  std::vector<step_table> tables_;
};

}  // namespace keyway
