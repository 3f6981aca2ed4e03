#pragma once

#include <span>
#include <string>

#include "analysis/location.hpp"

namespace keyway {

// The number, "any" if the key does not decide, or "none" if the record fails.
[[nodiscard]] std::string partition_text(const location& found);

[[nodiscard]] std::string where_text(std::span<const location> locations);

// For the locations under every client's default: grouped by who agrees, with how to agree.
[[nodiscard]] std::string clients_text(std::span<const location> locations);

// What to say before anyone loads a library for this spec, if librdkafka has it built in.
[[nodiscard]] std::optional<std::string> builtin_advice(const std::string& spec);

}  // namespace keyway
