// Puts a growth's status into sentences, which the text and the JSON share.
#pragma once

#include "commands/grow/growth_status.hpp"

namespace keyway {

[[nodiscard]] std::vector<std::string> problem_words(const growth_status& status);

[[nodiscard]] std::string growth_status_text(const growth_status& status);

}  // namespace keyway
