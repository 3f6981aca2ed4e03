#include "cli/console.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/text.hpp"

namespace keyway {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void tell(std::string_view kind, std::string_view message) noexcept {
  static_cast<void>(
      std::fputs(fmt::format("keyway: {}: {}\n", kind, printable(message)).c_str(), stderr));
}

void tell_notes(const std::vector<std::string>& notes) noexcept {
  for (const std::string& note : notes) tell("note", note);
}

}  // namespace keyway
