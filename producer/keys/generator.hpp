// Generates test keys, for inputs that are written gen:KIND.
#pragma once

#include <memory>
#include <string>

#include "keys/key_source.hpp"

namespace keyway {

inline constexpr std::string_view generator_prefix = "gen:";

// `text` is gen:KIND[:option=value,...]. The same text gives the same records on any number of
// threads. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<key_source> open_generator(const std::string& text);

}  // namespace keyway
