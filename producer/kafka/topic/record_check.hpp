// Checks whether a range of offsets holds a record that a consumer would receive.
#pragma once

#include <chrono>
#include <map>
#include <tuple>

#include "kafka/topic/topic_access.hpp"

namespace keyway {

// Most consumers never commit past a final transaction marker or aborted records. That gap is not
// lag.
class record_check {
 public:
  // A longer range is taken to hold a record.
  static constexpr std::int64_t most_offsets = 10'000;

  explicit record_check(const topic_access& topic) : fetcher_(topic.make_fetcher()) {}

  // Also returns true if it cannot tell, as happens once this object is 15 seconds old.
  [[nodiscard]] bool has_record(std::int32_t partition, std::int64_t begin, std::int64_t end);

 private:
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(15);
  std::unique_ptr<fetcher> fetcher_;
  std::map<std::tuple<std::int32_t, std::int64_t, std::int64_t>, bool> answers_;
};

}  // namespace keyway
