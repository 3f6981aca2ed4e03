// Lists the partitioners and partition counts that an audit tries.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "loader/instance.hpp"
#include "loader/stepped.hpp"

namespace keyway {

struct suspect {
  suspect(partitioner loaded, bool likely);

  // Fills a row of `partitions` for each count. A key that is scattered on purpose gets `anywhere`.
  void place(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
             std::span<std::int32_t> partitions) const;

  static constexpr std::int32_t anywhere = INT32_MIN;

  partitioner source;
  instance placer;
  bool is_likely;  // It is the user's own partitioner, or a common client's default.
  std::int32_t least_count = 2;
  std::vector<planned_step> steps;
  // If it is set, the suspect is tried only where some keys have this shape. On other keys it would
  // hash too little of each to tell them apart, and so fit by accident.
  bool (*takes_key)(std::string_view) = nullptr;
};

class suspect_list {
 public:
  // The user's partitioners come first, and so win a tie. The exception is `elastic`, which comes
  // after its plain hash.
  explicit suspect_list(const std::vector<partitioner>& own);

  [[nodiscard]] const std::deque<suspect>& all() const noexcept { return suspects_; }

  // Returns true if `who` has steps, and the count lies inside a step of any suspect. The placement
  // there only blends those at the step's two ends.
  [[nodiscard]] bool is_blend(const suspect& who, std::int32_t count) const;

  // Adds `elastic` with the hash of `plain` and that base, unless it is already listed or `elastic`
  // cannot take over from `plain`.
  void add_elastic(const suspect& plain, std::int32_t base);

 private:
  void add(const partitioner& source, bool is_likely, std::int32_t least_count = 2);
  void add_for_keys(const char* spec, bool (*takes_key)(std::string_view));

  std::deque<suspect> suspects_;
};

// Returns counts from `count` downwards: every count up to 512, and the likely counts above that.
// `highest` is the highest partition that is still unexplained.
[[nodiscard]] std::vector<std::int32_t> counts_to_try(partition_count count, std::int32_t highest);

}  // namespace keyway
