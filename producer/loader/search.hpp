// Where partitioner libraries are found.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace keyway {

// lib/keyway, found from the running program.
[[nodiscard]] std::filesystem::path own_library_directory();

// By name, from the directories in KEYWAY_PLUGIN_PATH and from keyway's own. Its own come first,
// so that a released name keeps its mapping.
[[nodiscard]] std::map<std::string, std::filesystem::path> installed_libraries();

// The absolute path for a name, or for a path: anything that has a '/' or ends in .so.
// Throws std::invalid_argument with the nearest name.
[[nodiscard]] std::filesystem::path find_library(const std::string& name);

}  // namespace keyway
