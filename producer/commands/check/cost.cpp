#include "commands/check/cost.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

#include "commands/check/checks.hpp"
#include "loader/instance.hpp"

namespace keyway {

std::vector<double> nanoseconds_per_key(std::span<const partitioner> subjects,
                                        partition_count count) {
  using clock = std::chrono::steady_clock;
  const std::vector<std::string> keys = numeric_keys(10'000);
  std::vector best(subjects.size(), std::numeric_limits<double>::infinity());
  for (const auto end = clock::now() + std::chrono::milliseconds(200); clock::now() < end;) {
    for (std::size_t at = 0; at < subjects.size(); ++at) {
      const instance placer(subjects[at]);
      const auto start = clock::now();
      for (const std::string& key : keys) static_cast<void>(placer.partition(key_view(key), count));
      const std::chrono::duration<double, std::nano> taken = clock::now() - start;
      best[at] = std::min(best[at], taken.count() / static_cast<double>(keys.size()));
    }
  }
  return best;
}

}  // namespace keyway
