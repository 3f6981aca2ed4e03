// Finds partitioner libraries by name.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace keyway {

// Returns lib/keyway, relative to the running program.
[[nodiscard]] std::filesystem::path own_library_directory();

// Lists the libraries in keyway's own directory and in KEYWAY_PLUGIN_PATH. keyway's own libraries
// take priority, so that a released name keeps its mapping.
[[nodiscard]] std::map<std::string, std::filesystem::path> installed_libraries();

// Returns the library's absolute path. A name that contains '/' or ends in .so is a path already.
// Throws std::invalid_argument with the nearest known name.
[[nodiscard]] std::filesystem::path find_library(const std::string& name);

}  // namespace keyway
