#pragma once

#include <deque>
#include <span>

#include "analysis/landings.hpp"
#include "analysis/refusals.hpp"
#include "loader/instance.hpp"

namespace keyway {

// Plans for a partitioner that promises nothing, by asking it about every record in order.
class record_tally {
 public:
  record_tally(const partitioner& source, std::span<const partition_count> counts);

  void add(key_id id, key_view key);

  // Throws std::runtime_error if the partitioner failed any record.
  [[nodiscard]] scenario finish(const key_index& keys, const stream_summary& stream) const;

 private:
  struct run {
    run(const partitioner& source, partition_count count) : asked(source), landed(count) {}

    instance asked;
    landings landed;
    refusals refused;
  };

  const partitioner* source_;
  std::deque<run> runs_;
  std::uint64_t records_ = 0;
};

}  // namespace keyway
