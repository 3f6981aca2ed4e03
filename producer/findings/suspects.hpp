// The partitioners and counts that an audit tries.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "loader/instance.hpp"

namespace keyway {

struct suspect {
  suspect(partitioner loaded, bool likely)
      : source(std::move(loaded)), asked(source), is_likely(likely) {}

  // A row of `partitions` for each count. A key that it scatters on purpose gets `anywhere`.
  void place(std::span<const keyway_key> keys, std::span<const std::int32_t> counts,
             std::span<std::int32_t> partitions) const;

  static constexpr std::int32_t anywhere = INT32_MIN;

  partitioner source;
  instance asked;
  bool is_likely;  // the user's own, or a common client's default
  std::int32_t least_count = 2;
};

class suspect_list {
 public:
  // The user's own come first, and so win a tie; but `elastic` yields to its plain hash.
  explicit suspect_list(const std::vector<partitioner>& own);

  [[nodiscard]] const std::deque<suspect>& all() const noexcept { return suspects_; }

  // Adds `elastic` over `plain` at that base, if there is such a thing and it is not there yet.
  void add_elastic(const suspect& plain, std::int32_t base);

 private:
  std::deque<suspect> suspects_;
};

// Falling from `count`: each up to 512, and above that the likely ones. `highest` is the highest
// partition that is left to explain.
[[nodiscard]] std::vector<std::int32_t> counts_to_try(partition_count count, std::int32_t highest);

}  // namespace keyway
