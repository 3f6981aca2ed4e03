// Prints results to stdout, and everything else to stderr.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// Throws if stdout cannot be written.
void print(std::string_view text);

// Prints "keyway: KIND: MESSAGE" to stderr, with control characters escaped.
void tell(std::string_view kind, std::string_view message) noexcept;

void tell_notes(const std::vector<std::string>& notes) noexcept;

}  // namespace keyway
