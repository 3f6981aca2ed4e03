#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loader/partitioner.hpp"

namespace keyway {

// Lines of a properties file. A line that starts with '#' says that none is needed.
struct config_lines {
  std::vector<std::string> librdkafka;
  std::optional<std::vector<std::string>> java;  // none for a library that is not keyway's
};

// A client's own setting where that is enough, and otherwise the library and its options.
[[nodiscard]] config_lines config_for(const partitioner& source, const std::string& topic);

}  // namespace keyway
