// Runs one job on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace keyway {

// Returns the number of cores that this process may run on.
[[nodiscard]] unsigned usable_cores() noexcept;

// Runs work(thread, keep_going) on each of `threads` threads, and waits. Once one throws,
// keep_going() is false for the rest, and the first exception is thrown again here.
using keep_going = std::function<bool()>;
void run_in_parallel(unsigned threads,
                     const std::function<void(unsigned, const keep_going&)>& work);

// Runs work(thread, index) for each index below `count`. The threads take the indexes in turn.
void share_out(unsigned threads, std::size_t count,
               const std::function<void(unsigned, std::size_t)>& work);

}  // namespace keyway
