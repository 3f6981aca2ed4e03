// Keeps the running sums for one partitioner at one partition count.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement/key_census.hpp"
#include "placement/refusals.hpp"

namespace keyway {

// A block of keys is stored in columns, so that loops over it are vectorised.
struct key_columns {
  std::vector<keyway_key> keys;
  std::vector<std::uint64_t> records;
  std::vector<std::uint64_t> loads;
  std::vector<std::uint32_t> stands_for;

  void add(const counted_key& each) {
    keys.push_back({each.key.data(), each.key.size()});
    records.push_back(each.size.records);
    loads.push_back(each.size.load);
    stands_for.push_back(each.stands_for);
  }

  void clear() noexcept {
    keys.clear();
    records.clear();
    loads.clear();
    stands_for.clear();
  }
};

class partition_totals {
 public:
  // These give each key's partition at this count, at the starting count, and with today's
  // partitioner. `today` is negative for a key that has no partition. The last two may be the same
  // span.
  struct answers {
    std::span<const std::int32_t> here;
    std::span<const std::int32_t> at_start;
    std::span<const std::int32_t> today;
  };

  partition_totals(partition_count count, partition_count starting_count, bool weighs_bytes);

  void add(const key_columns& block, const answers& placed);
  // Adds records that have no partition of their own.
  void add(partition_id answer, volume size);
  void merge(const partition_totals& other);

  [[nodiscard]] partition_count count() const noexcept { return count_; }
  [[nodiscard]] const refusals& refused() const noexcept { return refused_; }
  // Leaves the sums empty.
  [[nodiscard]] placement take();

 private:
  [[nodiscard]] relocation moves(const key_columns& block, std::span<const std::int32_t> from,
                                 std::span<const std::int32_t> to) const noexcept;

  partition_count count_;
  partition_count starting_count_;
  // Each partition has two cells: records that stayed, and records that arrived.
  std::vector<std::uint64_t> records_;
  std::vector<std::uint64_t> bytes_;
  std::vector<std::uint64_t> homeless_load_;  // This is empty until such a record is added.
  relocation moved_;
  relocation moved_from_today_;
  refusals refused_;
};

}  // namespace keyway
