// Prints the installed partitioners and their options, as text and as JSON.
#pragma once

#include <span>
#include <string>

#include "loader/library.hpp"

namespace keyway {

struct catalog_entry {
  std::string name;
  library loaded;
};

[[nodiscard]] std::string catalog_text(std::span<const catalog_entry> entries);

[[nodiscard]] std::string catalog_json(std::span<const catalog_entry> entries);

}  // namespace keyway
