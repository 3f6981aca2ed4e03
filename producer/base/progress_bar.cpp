#include "base/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.hpp"

namespace keyway {

progress_bar::progress_bar() noexcept : enabled_(isatty(STDERR_FILENO) == 1) {}

void progress_bar::show(const progress& state) {
  constexpr std::size_t width = 16;
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now - last_drawn_ < std::chrono::milliseconds(100)) return;
  last_drawn_ = now;
  drawn_ = true;
  std::string gauge;
  if (state.share > 0) {
    const std::string filled = bar(state.share, width);
    gauge = fmt::format("[{}{:{}}] {:3.0f}%  ", filled, "", width - display_width(filled),
                        100 * state.share);
  }
  if (first_share_ == 0 || state.share < last_share_) {
    first_drawn_ = now;
    first_share_ = state.share;
  }
  last_share_ = state.share;
  std::string left;
  if (const std::chrono::duration<double> taken = now - first_drawn_;
      taken.count() >= 1 && state.share > first_share_) {
    left = fmt::format(", {} left", duration_text(taken.count() * (1 - state.share) /
                                                  (state.share - first_share_)));
  }
  // Line wrapping is turned off for this line, so that a narrow terminal cuts it and does not
  // scroll.
  fmt::print(stderr, "\r\x1b[K\x1b[?7l{}{}{}{}\x1b[?7h", gauge, printable(state.stage),
             state.records == 0 ? "" : ", " + counted(state.records, "record"), left);
}

void progress_bar::clear() noexcept {
  if (drawn_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
  drawn_ = false;
}

}  // namespace keyway
