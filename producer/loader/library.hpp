// Loads a partitioner library, and checks its ABI.
#pragma once

#include <keyway/plugin.h>

#include <memory>
#include <string>

namespace keyway {

// Copies of this object share one loaded library.
class library {
 public:
  // Throws std::invalid_argument unless the file is a plugin of this ABI.
  explicit library(std::string path);

  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  // Fields that were added to the ABI after the library was built are null.
  [[nodiscard]] const keyway_plugin& plugin() const noexcept { return plugin_; }
  [[nodiscard]] bool loads_into_librdkafka() const noexcept;

 private:
  std::string path_;
  std::shared_ptr<void> handle_;
  keyway_plugin plugin_{};
};

}  // namespace keyway
