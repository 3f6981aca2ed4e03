// Writes a report or a checkpoint so that a failure never leaves half a file.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace keyway {

// A regular file is replaced whole or not at all. A device or a pipe is written directly.
class output_file {
 public:
  // Throws std::invalid_argument if the path cannot be written, or is one of `inputs`.
  output_file(std::string_view flag, const std::string& path,
              const std::vector<std::string>& inputs);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file();

  void write(std::string_view text);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  // It equals path_ for a device or a pipe.
  std::ofstream stream_;
};

}  // namespace keyway
