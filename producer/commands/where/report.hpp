#pragma once

#include <span>
#include <string>

#include "placement/location.hpp"

namespace keyway {

// The number, "any" if the key does not decide, or "none" if the record fails.
[[nodiscard]] std::string partition_text(const location& place);

[[nodiscard]] std::string where_text(std::span<const location> locations);

// For the locations under every client's default: grouped by who agrees, with how to agree.
[[nodiscard]] std::string clients_text(std::span<const location> locations);

[[nodiscard]] std::string where_json(std::span<const location> locations);

}  // namespace keyway
