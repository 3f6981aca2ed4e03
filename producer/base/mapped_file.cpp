#include "base/mapped_file.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace keyway {
namespace {

// The signal handler reads these, so it cannot lock them. `start` is set last and cleared first.
struct guarded_range {
  std::atomic<char*> start = nullptr;
  std::atomic<std::size_t> size = 0;  // It is 0 if the slot is free.
  std::atomic<bool> has_lost_pages = false;
};
constinit std::array<guarded_range, 16> guarded_ranges{};

// This is a multiple of every page size, and of the huge pages that may hold a file.
constexpr std::size_t mapping_unit = 2U << 20U;

void on_bus_error(int signal, siginfo_t* cause, void* /*context*/) {
  for (guarded_range& range : guarded_ranges) {
    char* const start = range.start;
    const std::size_t at =
        reinterpret_cast<std::uintptr_t>(cause->si_addr) - reinterpret_cast<std::uintptr_t>(start);
    if (cause->si_code != BUS_ADRERR || start == nullptr || at >= range.size) continue;
    range.has_lost_pages = true;
    const std::size_t kept = at / mapping_unit * mapping_unit;
    if (mmap(start + kept, range.size - kept, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
             -1, 0) != MAP_FAILED)
      return;
  }
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void handle_bus_errors() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

std::unique_ptr<mapped_file> mapped_file::of(int file, std::size_t size) {
  // Under a limit on addresses, the mapping would take those that the keys need.
  rlimit addresses{};
  if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur != RLIM_INFINITY) return nullptr;
  static std::once_flag handled;
  std::call_once(handled, handle_bus_errors);
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, size, MADV_SEQUENTIAL);
  for (std::size_t slot = 0; slot < guarded_ranges.size(); ++slot) {
    guarded_range& range = guarded_ranges[slot];
    if (std::size_t free = 0; !range.size.compare_exchange_strong(free, size)) continue;
    range.has_lost_pages = false;
    range.start = static_cast<char*>(start);
    return std::unique_ptr<mapped_file>(new mapped_file({range.start, size}, slot));
  }
  munmap(start, size);
  return nullptr;
}

mapped_file::~mapped_file() {
  munmap(guarded_ranges[slot_].start.exchange(nullptr), bytes_.size());
  guarded_ranges[slot_].size = 0;
}

void mapped_file::release_before(std::size_t position) noexcept {
  // Each release interrupts the other cores, so it takes several units at once.
  constexpr std::size_t stretch = 4 * mapping_unit;
  for (; released_ + stretch + mapping_unit <= position; released_ += stretch)
    madvise(guarded_ranges[slot_].start + released_, stretch, MADV_DONTNEED);
}

bool mapped_file::has_lost_pages() const noexcept { return guarded_ranges[slot_].has_lost_pages; }

}  // namespace keyway
