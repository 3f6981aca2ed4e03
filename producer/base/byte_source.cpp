#include "base/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace keyway {
namespace {

std::invalid_argument system_failure(int code) {
  return std::invalid_argument(std::generic_category().message(code));
}

class file_source final : public byte_source {
 public:
  explicit file_source(const std::string& path)
      : file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) throw system_failure(errno);
    struct stat status{};
    if (fstat(file_, &status) != 0) return;
    if (S_ISREG(status.st_mode)) size_ = static_cast<double>(status.st_size);
    // A larger pipe lets the writer run while a chunk is being parsed.
    if (S_ISFIFO(status.st_mode)) fcntl(file_, F_SETPIPE_SZ, 1 << 20);
  }
  ~file_source() override { close(file_); }

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size() && !ended_) {
      const ssize_t received = ::read(file_, &buffer[filled], buffer.size() - filled);
      if (received < 0 && errno != EINTR) throw system_failure(errno);
      ended_ = received == 0;
      filled += static_cast<std::size_t>(std::max<ssize_t>(received, 0));
    }
    position_ += filled;
    return filled;
  }

  [[nodiscard]] double progress() const noexcept override {
    return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / size_) : 0;
  }

 private:
  int file_;
  double size_ = 0;
  bool ended_ = false;
  std::atomic<std::size_t> position_ = 0;
};

class prepended_source final : public byte_source {
 public:
  prepended_source(std::string start, std::unique_ptr<byte_source> rest)
      : start_(std::move(start)), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t copied = start_.copy(buffer.data(), buffer.size(), position_);
    position_ += copied;
    return copied + (rest_ && copied < buffer.size() ? rest_->read(buffer.subspan(copied)) : 0);
  }

  [[nodiscard]] double progress() const noexcept override { return rest_ ? rest_->progress() : 0; }

 private:
  std::string start_;
  std::size_t position_ = 0;
  std::unique_ptr<byte_source> rest_;
};

}  // namespace

std::unique_ptr<byte_source> open_file(const std::string& path) {
  return std::make_unique<file_source>(path);
}

std::unique_ptr<byte_source> prepend(std::string start, std::unique_ptr<byte_source> rest) {
  return std::make_unique<prepended_source>(std::move(start), std::move(rest));
}

std::string read_some(byte_source& source, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(source.read(bytes));
  return bytes;
}

}  // namespace keyway
