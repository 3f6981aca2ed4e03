// Turns Ctrl-C into an exception, so that destructors can delete what keyway created on a cluster.
#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace keyway {

struct interrupted : std::runtime_error {
  explicit interrupted(int number) : std::runtime_error("interrupted"), signal(number) {}

  int signal;
};

// While a guard exists, SIGINT, SIGTERM and SIGHUP are recorded and do not end the process. A
// SIGHUP that nohup ignores stays ignored.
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

// Every wait on a cluster must call this often, unless the wait is part of cleaning up.
void throw_if_interrupted();

// Ends the process as the signal would have, so that a shell stops its script too.
[[noreturn]] void die_of(int signal) noexcept;

}  // namespace keyway
