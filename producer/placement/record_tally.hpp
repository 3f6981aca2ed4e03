// Places keys with any partitioner, even one that declares no trait, by calling it for every
// record.
#pragma once

#include <deque>

#include "placement/landings.hpp"
#include "placement/placement_request.hpp"
#include "placement/refusals.hpp"

namespace keyway {

class record_tally {
 public:
  // `planned` must outlive the tally.
  record_tally(const candidate& planned, const placement_request& request);

  void add(key_id id, key_view key, volume size);

  // `today` is the tally of today's partitioner. Throws std::runtime_error if the partitioner
  // failed any record.
  [[nodiscard]] scenario finish(const key_index& keys, const stream_summary& stream,
                                const record_tally& today) const;

 private:
  struct run {
    run(partition_count count, bool weighs_bytes) : landed(count, weighs_bytes) {}

    std::deque<instance> producers;
    landings landed;
    refusals refused;
    const instance* refused_by = nullptr;
  };

  const partitioner* source_;
  bool knows_sizes_;
  std::deque<run> runs_;
  std::uint64_t records_ = 0;
};

}  // namespace keyway
