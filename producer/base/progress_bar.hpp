// Draws a job's progress on the terminal.
#pragma once

#include <chrono>

#include "base/progress.hpp"

namespace keyway {

// The bar is one line on stderr. It is drawn only on a terminal, and erased at the end.
class progress_bar {
 public:
  progress_bar() noexcept;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { clear(); }

  void show(const progress& state);
  void clear() noexcept;

  // The handler must not outlive the bar.
  [[nodiscard]] progress_handler handler() {
    return [this](const progress& state) { show(state); };
  }

 private:
  bool enabled_;
  bool drawn_ = false;
  // The time left is estimated from the point at which the share last began to rise.
  std::chrono::steady_clock::time_point first_drawn_;
  double first_share_ = 0;
  double last_share_ = 0;
  std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
};

}  // namespace keyway
