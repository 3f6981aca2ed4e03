#pragma once

#include <deque>

#include "placement/landings.hpp"
#include "placement/plan_request.hpp"
#include "placement/refusals.hpp"

namespace keyway {

// Plans for any partitioner, even one that promises nothing, by asking about every record in order.
class record_tally {
 public:
  // `planned` must outlive it.
  record_tally(const candidate& planned, const plan_request& request);

  void add(key_id id, key_view key, volume size);

  // `today` is today's partitioner's tally. Throws std::runtime_error if any record was failed.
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
