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

#include "base/mapped_file.hpp"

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
    if (S_ISREG(status.st_mode)) {
      size_ = static_cast<std::size_t>(status.st_size);
      position_ = static_cast<std::size_t>(std::max<off_t>(lseek(file_, 0, SEEK_CUR), 0));
    }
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
    if (ended_) check_intact();
    return filled;
  }

  std::string_view lend(std::size_t before, std::size_t size) override {
    const std::size_t end = position_ + size;
    if (end > size_) return {};
    if (!std::exchange(has_tried_mapping_, true)) mapping_ = mapped_file::of(file_, size_);
    if (!mapping_ || lseek(file_, static_cast<off_t>(end), SEEK_SET) < 0) return {};
    const std::size_t start = position_.exchange(end) - before;
    mapping_->release_before(start);
    return mapping_->bytes().substr(start, end - start);
  }

  void check_intact() const override {
    struct stat status{};
    const bool has_shrunk = fstat(file_, &status) == 0 && std::cmp_less(status.st_size, size_);
    if (!has_shrunk && (!mapping_ || !mapping_->has_lost_pages())) return;
    throw std::invalid_argument(
        "the file was cut short, or became unreadable, while keyway read it: run again when "
        "nothing is writing to it");
  }

  [[nodiscard]] double progress() const noexcept override {
    return size_ > 0 ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_))
                     : 0;
  }

 private:
  int file_;
  std::size_t size_ = 0;  // This is the size that a regular file had when it was opened.
  bool ended_ = false;
  std::atomic<std::size_t> position_ = 0;
  bool has_tried_mapping_ = false;
  std::unique_ptr<mapped_file> mapping_;
};

class prepended_source final : public byte_source {
 public:
  prepended_source(std::string start, std::unique_ptr<byte_source> rest)
      : start_(std::move(start)), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> buffer) override {
    std::size_t size =
        start_.copy(buffer.data(), buffer.size(), std::min(position_, start_.size()));
    if (rest_ && size < buffer.size()) size += rest_->read(buffer.subspan(size));
    position_ += size;
    return size;
  }

  std::string_view lend(std::size_t before, std::size_t size) override {
    if (!rest_ || position_ < start_.size() + before) return {};
    const std::string_view lent = rest_->lend(before, size);
    if (!lent.empty()) position_ += size;
    return lent;
  }

  void check_intact() const override {
    if (rest_) rest_->check_intact();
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
