#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace keyway {

unsigned usable_cores() noexcept {
  cpu_set_t cores{};
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&cores));
  }
  return std::max(1U, std::thread::hardware_concurrency());
}

void run_in_parallel(unsigned threads,
                     const std::function<void(unsigned, const keep_going&)>& work) {
  std::atomic<bool> failed = false;
  std::exception_ptr first_failure;
  const auto run = [&](unsigned thread) {
    try {
      work(thread, [&] { return !failed; });
    } catch (...) {
      if (!failed.exchange(true)) first_failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    for (unsigned thread = 1; thread < threads; ++thread) others.emplace_back(run, thread);
    run(0);
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

void share_out(unsigned threads, std::size_t count,
               const std::function<void(unsigned, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(threads, [&](unsigned thread, const keep_going& goes_on) {
    for (std::size_t at = next++; at < count && goes_on(); at = next++) work(thread, at);
  });
}

}  // namespace keyway
