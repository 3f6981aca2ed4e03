#include "base/interrupt.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>

namespace keyway {
namespace {

constinit std::atomic<int> caught = 0;

}  // namespace

interrupt_guard::interrupt_guard() noexcept {
  struct sigaction note{};
  note.sa_handler = [](int signal) { caught = signal; };
  for (std::size_t at = 0; at < signals.size(); ++at) {
    sigaction(signals[at], nullptr, &earlier_[at]);
    // Shells start background jobs with SIGINT ignored, and scripts still stop them with it.
    if (earlier_[at].sa_handler != SIG_IGN || signals[at] == SIGINT) {
      sigaction(signals[at], &note, nullptr);
    }
  }
}

interrupt_guard::~interrupt_guard() {
  for (std::size_t at = 0; at < signals.size(); ++at)
    sigaction(signals[at], &earlier_[at], nullptr);
}

void throw_if_interrupted() {
  if (const int signal = caught.load(std::memory_order_relaxed); signal != 0) {
    throw interrupted(signal);
  }
}

void die_of(int signal) noexcept {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  static_cast<void>(std::signal(signal, SIG_DFL));
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  static_cast<void>(std::raise(signal));
  _exit(128 + signal);
}

}  // namespace keyway
