// Prints the partitions that a key goes to, as text and as JSON.
#pragma once

#include <span>
#include <string>

#include "placement/location.hpp"

namespace keyway {

// Returns the partition number, "any" if the key does not decide it, or "none" if the record fails.
[[nodiscard]] std::string partition_text(const location& place);

[[nodiscard]] std::string where_text(std::span<const location> locations);

// Groups the clients by the partition that they choose by default, and lists the settings that make
// them agree with Java.
[[nodiscard]] std::string clients_text(std::span<const location> locations);

[[nodiscard]] std::string where_json(std::span<const location> locations);

}  // namespace keyway
