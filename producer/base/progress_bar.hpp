#pragma once

#include <chrono>

#include "base/progress.hpp"

namespace keyway {

// One line on stderr, drawn only on a terminal, and wiped at the end.
class progress_bar {
 public:
  progress_bar() noexcept;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { clear(); }

  void show(const progress& state);
  void clear() noexcept;

  // Valid while the bar lives.
  [[nodiscard]] progress_handler handler() {
    return [this](const progress& state) { show(state); };
  }

 private:
  bool enabled_;
  bool drawn_ = false;
  // Where the share last began to rise, for the time left.
  std::chrono::steady_clock::time_point first_seen_;
  double first_share_ = 0;
  double last_share_ = 0;
  std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
};

}  // namespace keyway
