#include "base/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace keyway {

output_file::output_file(std::string_view flag, const std::string& path,
                         const std::vector<std::string>& inputs)
    : path_(path), draft_(path) {
  namespace fs = std::filesystem;
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument(fmt::format("{} {}: {}; give another path", flag, path, cause));
  };
  std::error_code ignored;
  if (path.empty() || path == "-") throw refuse("keyway prints its report on standard output");
  for (const std::string& input : inputs) {
    if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path, ignored))
      throw refuse("it is an input, and would be overwritten");
    if (fs::equivalent(input, fs::absolute(path).parent_path(), ignored))
      throw refuse("its folder is an input, so it would be read as keys");
  }
  if (fs::is_directory(path, ignored)) throw refuse("it is a directory");
  fs::path checked = path;
  if (!fs::is_other(path, ignored)) {
    path_ = fs::weakly_canonical(fs::absolute(path), ignored);
    draft_ = path_.string() + fmt::format(".{}.part", getpid());
    checked = path_.parent_path();
  }
  if (access(checked.c_str(), W_OK) != 0) throw refuse(std::generic_category().message(errno));
}

output_file::~output_file() {
  if (std::error_code ignored; draft_ != path_) std::filesystem::remove(draft_, ignored);
}

void output_file::write(std::string_view text) {
  // The file is not opened earlier, so that Ctrl-C during a long read leaves nothing behind.
  if (!stream_.is_open()) stream_.open(draft_, std::ios::binary);
  stream_ << text;
}

void output_file::commit() {
  stream_.close();
  if (!stream_)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  if (draft_ == path_) return;
  // Without fsync, a power cut could leave the new name with no contents.
  if (const int draft = open(draft_.c_str(), O_RDONLY | O_CLOEXEC); draft >= 0) {
    fsync(draft);
    close(draft);
  }
  std::filesystem::rename(draft_, path_);
}

}  // namespace keyway
