#include "keys/key_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "keys/detect.hpp"

namespace keyway {
namespace {

// A file that is written again while it is read gives a mixture of both versions. That cannot be
// told from a file that only grew, which is harmless.
class watched_file final : public key_source {
 public:
  watched_file(const std::string& path, std::string name, const input_options& options)
      : name_(std::move(name)),
        path_(path == "-" ? "/dev/stdin" : path),
        written_(last_write()),
        keys_(read_any_form(name_, open_file(path), options)) {}

  bool next(key_batch& batch) override {
    try {
      return keys_->next(batch);
    } catch (const std::invalid_argument& failure) {
      if (last_write() == written_) throw;
      throw std::invalid_argument(
          fmt::format("{}. The file changed while keyway read it", failure.what()));
    }
  }

  [[nodiscard]] double progress() const noexcept override { return keys_->progress(); }
  void finish() const override { keys_->finish(); }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = keys_->notes();
    if (last_write() != written_) {
      notes.push_back(name_ +
                      ": the file changed while keyway read it. Unless it only grew, the results "
                      "are wrong: run again when nothing is writing to it");
    }
    return notes;
  }

 private:
  [[nodiscard]] std::optional<std::filesystem::file_time_type> last_write() const {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path_, absent)) return std::nullopt;
    return std::filesystem::last_write_time(path_, absent);
  }

  std::string name_;
  std::filesystem::path path_;
  std::optional<std::filesystem::file_time_type> written_;
  std::unique_ptr<key_source> keys_;
};

}  // namespace

std::unique_ptr<key_source> open_key_file(const std::string& path, std::string name,
                                          const input_options& options) {
  return std::make_unique<watched_file>(path, std::move(name), options);
}

}  // namespace keyway
