// Turns Ctrl-C into an exception, so that destructors clean up what was made on a cluster.
#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace keyway {

struct interrupted : std::runtime_error {
  explicit interrupted(int number) : std::runtime_error("interrupted"), signal(number) {}

  int signal;
};

// While one lives, SIGINT, SIGTERM and SIGHUP are only noted. nohup is respected.
class interrupt_guard {
 public:
  interrupt_guard() noexcept;
  interrupt_guard(const interrupt_guard&) = delete;
  interrupt_guard& operator=(const interrupt_guard&) = delete;
  ~interrupt_guard();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

  std::array<struct sigaction, signals.size()> earlier_{};
};

// Every wait on a cluster calls this often, except those that clean up.
void throw_if_interrupted();

// Ends the process as the signal would have, which is how a shell learns to stop its script.
[[noreturn]] void die_of(int signal) noexcept;

}  // namespace keyway
