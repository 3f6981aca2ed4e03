// Finds the cell that a key falls in when an elastic partitioner takes its next step.
#pragma once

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

  // Returns false if the key is keyless or has a rule, because no step moves such a key.
  [[nodiscard]] bool is_hashed(key_view key) const noexcept {
    return !key.is_null() && (!empty_is_null_ || key.size() > 0) &&
           (rules_.empty() || rules_.find(key, partition_count(INT32_MAX)) == nullptr);
  }
  [[nodiscard]] keyway_key hashed_part_of(key_view key) const noexcept {
    const key_view part = is_whole_key_ ? key : part_.of(key);
    return {part.data(), part.size()};
  }
  [[nodiscard]] std::vector<std::uint64_t> words_of(std::span<const keyway_key> parts) const {
    std::vector<std::uint64_t> words(parts.size());
    function_.of(parts, words.data());
    return words;
  }

  // `count` is at least the base.
  [[nodiscard]] std::int32_t partition_of(std::uint64_t word, std::int32_t count) const noexcept {
    const std::int32_t home = function_.home_of(word, partition_count(steps_.base));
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
