#include "base/clock.hpp"

#include <algorithm>
#include <thread>

#include "base/interrupt.hpp"

namespace keyway {

std::int64_t wall_clock_ms() noexcept {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

void sleep_for(std::chrono::milliseconds duration) {
  using namespace std::chrono_literals;
  for (const auto end = std::chrono::steady_clock::now() + duration;;) {
    throw_if_interrupted();
    const auto left = end - std::chrono::steady_clock::now();
    if (left <= 0s) return;
    std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(left, 50ms));
  }
}

}  // namespace keyway
