#include "loader/search.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "loader/spec.hpp"
#include "options/nearest.hpp"
#include "options/option_text.hpp"

namespace keyway {

namespace fs = std::filesystem;

fs::path own_library_directory() {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  return (program.parent_path() / KEYWAY_PLUGINS_FROM_BIN).lexically_normal();
}

std::map<std::string, fs::path> installed_libraries() {
  std::vector<fs::path> directories{own_library_directory()};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread writes to the environment.
  if (const char* extra = std::getenv("KEYWAY_PLUGIN_PATH")) {
    for (const std::string_view directory : split(extra, ':')) {
      if (!directory.empty()) directories.push_back(fs::absolute(directory));
    }
  }
  std::map<std::string, fs::path> libraries;
  for (const fs::path& directory : directories) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(directory, absent)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".so") libraries.emplace(file.stem().string(), file);
    }
  }
  return libraries;
}

fs::path find_library(const std::string& name) {
  if (name.find('/') != std::string::npos || name.ends_with(".so")) return fs::absolute(name);
  const auto libraries = installed_libraries();
  if (const auto match = libraries.find(name); match != libraries.end()) return match->second;
  if (libraries.empty()) {
    throw std::invalid_argument(fmt::format(
        "there are no partitioners in {}: install keyway again, or set KEYWAY_PLUGIN_PATH",
        own_library_directory().string()));
  }
  std::vector<std::string_view> names;
  names.reserve(libraries.size());
  for (const auto& library : libraries) names.emplace_back(library.first);
  for (const short_name& alias : short_names()) names.push_back(alias.name);
  throw std::invalid_argument(fmt::format("there is no partitioner \"{:.100}\"; {}, or give a path",
                                          name, suggest(name, names)));
}

}  // namespace keyway
