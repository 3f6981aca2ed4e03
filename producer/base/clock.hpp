// Reads the wall clock, and sleeps in a way that Ctrl-C can interrupt.
#pragma once

#include <chrono>
#include <cstdint>

namespace keyway {

// Returns milliseconds since 1970, which is the unit of Kafka's timestamps.
[[nodiscard]] std::int64_t wall_clock_ms() noexcept;

// Throws `interrupted` if a signal arrives while an interrupt_guard exists.
void sleep_for(std::chrono::milliseconds duration);

}  // namespace keyway
