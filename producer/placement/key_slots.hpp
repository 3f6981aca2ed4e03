// Finds the cell that a key falls in when an elastic partitioner takes its next step.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "loader/partitioner.hpp"
#include "strategies/hash_mapping.hpp"
#include "strategies/key_part.hpp"
#include "strategies/key_rules.hpp"
#include "strategies/step_tables.hpp"

namespace keyway {

// A library tells only a key's partition, and not its word. So this class is built from the same
// code as `elastic`. A cell is a run of slots on one old partition. Threads: any, concurrently.
class key_slots {
 public:
  // `start` is an elastic partitioner that has no step past `from`.
  key_slots(const partitioner& start, partition_count from);

  // Calls visit(at, word) for each `at` below `size` whose key, which is key_at(at), a step can
  // move. It calls skip(at) for the others, which are keyless or have a rule.
  template <class KeyAt, class Visit, class Skip>
  void for_each_word(std::size_t size, KeyAt key_at, Visit visit, Skip skip) const {
    constexpr std::size_t block = 256;
    // NOLINTBEGIN(*-member-init): each is written before it is read.
    std::array<std::size_t, block> positions;
    std::array<keyway_key, block> parts;
    std::array<std::uint64_t, block> words;
    // NOLINTEND(*-member-init)
    for (std::size_t at = 0; at < size;) {
      std::size_t gathered = 0;
      for (; at < size && gathered < block; ++at) {
        const key_view key = key_at(at);
        if (!is_hashed(key)) {
          skip(at);
          continue;
        }
        const key_view part = is_whole_key_ ? key : part_.of(key);
        positions[gathered] = at;
        parts[gathered++] = {part.data(), part.size()};
      }
      function_.of(std::span(parts).first(gathered), words.data());
      for (std::size_t done = 0; done < gathered; ++done) visit(positions[done], words[done]);
    }
  }

  // `count` is at least the base.
  [[nodiscard]] std::int32_t partition_of(std::uint64_t word, std::int32_t count) const noexcept {
    const std::int32_t home = function_.home_of(word, partition_count(steps_.base));
    // Most samples come from the base, and the call would cost more than the rest.
    return count == steps_.base ? home : tables_.place(word, home, count);
  }
  // Returns the partition before the step.
  [[nodiscard]] std::int32_t source_of(std::uint64_t word) const noexcept {
    return partition_of(word, from_);
  }

  [[nodiscard]] std::uint32_t cell_of(std::uint64_t word) const noexcept {
    return (static_cast<std::uint32_t>(source_of(word)) * cells_each_) +
           (slot_of(word, from_) * cells_each_ / slot_count);
  }

  [[nodiscard]] std::uint32_t cells_each() const noexcept { return cells_each_; }
  [[nodiscard]] std::size_t cell_count() const noexcept {
    return static_cast<std::size_t>(from_) * cells_each_;
  }
  [[nodiscard]] const elastic_steps& steps() const noexcept { return steps_; }

  // Returns the partition of each cell after the step.
  [[nodiscard]] std::vector<std::int32_t> targets_in(const planned_step& step) const;

 private:
  key_slots(const partitioner& start, partition_count from,
            const std::vector<keyway_setting>& options);

  [[nodiscard]] bool is_hashed(key_view key) const noexcept {
    return !key.is_null() && (!empty_is_null_ || key.size() > 0) &&
           (rules_.empty() || rules_.find(key, partition_count(INT32_MAX)) == nullptr);
  }

  elastic_steps steps_;
  step_tables tables_{steps_};
  std::int32_t from_;
  std::uint32_t cells_each_;
  key_words function_;
  key_part part_;
  bool is_whole_key_ = part_.is_whole_key();
  bool empty_is_null_;
  key_rules rules_;
};

// Returns each partition's share of all possible keys. `count` must not be below the base, or the
// end of the last step.
[[nodiscard]] std::vector<double> unseen_shares(const elastic_steps& steps, std::int32_t count);

}  // namespace keyway
