// Turns a stretch of the source into batches for the target's partitions.
#pragma once

#include "kafka/copy/source_merge.hpp"
#include "kafka/copy/transactions.hpp"
#include "loader/instance.hpp"

namespace keyway {

// A router keeps each key on one partition, even a key that the partitioner would scatter.
class copy_router {
 public:
  // `source` must outlive the router.
  copy_router(const partitioner& source, partition_count count) : placer_(source), count_(count) {}

  // Keyless records stay together with those of their old partition. Throws std::runtime_error if
  // the partitioner fails.
  [[nodiscard]] std::size_t partition_for(key_view key, std::int32_t old_partition) const;
  [[nodiscard]] std::size_t partitions() const noexcept { return count_.unsigned_value(); }

 private:
  instance placer_;
  partition_count count_;
};

// A copy's digest is the sum of its records' terms. A term depends on where the record is, so a sum
// that is taken in any order still shows a record out of place.
[[nodiscard]] std::uint64_t record_hash(std::int64_t timestamp, std::string_view body) noexcept;
[[nodiscard]] std::uint64_t digest_term(std::uint64_t hash, std::int32_t partition,
                                        std::int64_t offset) noexcept;

struct packing {
  std::size_t batch_bytes = 0;
  unsigned codec = 0;
  std::uint64_t records_between_marks = 1;
};

struct parcel {
  offset_list to;
  batches_by_partition batches = {};
  std::vector<std::vector<std::uint64_t>> hashes = {};  // These are the records of `batches`.
  // These count from the parcel's start, with 0 in `passed` for a partition that has given nothing.
  // The last mark is at the parcel's end.
  std::vector<copy_mark> marks = {};
  std::uint64_t bytes = 0;
  // The body of this record is no longer valid, but its size is.
  held_record largest = {};

  // Adds the parcel to `state`. `firsts` are the offsets that its partitions' first records got.
  void enter_in(copy_state& state, const offset_list& firsts) const;
};

[[nodiscard]] parcel pack(const stretch& taken, const copy_router& router, const packing& rules);

}  // namespace keyway
