// Maps a file into memory, so that it can be read without a copy.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace keyway {

// If the file is cut short, or its disk fails, the lost bytes read as zeros. The process would
// otherwise die of SIGBUS.
class mapped_file {
 public:
  // Returns null if the file cannot be mapped.
  [[nodiscard]] static std::unique_ptr<mapped_file> of(int file, std::size_t size);

  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;
  ~mapped_file();

  [[nodiscard]] std::string_view bytes() const noexcept { return bytes_; }

  // Stops the bytes well before `position` from counting as the process's memory. They stay valid.
  void release_before(std::size_t position) noexcept;

  // Returns true if a read has met a lost page. Threads: any, concurrently.
  [[nodiscard]] bool has_lost_pages() const noexcept;

 private:
  mapped_file(std::string_view bytes, std::size_t slot) noexcept : bytes_(bytes), slot_(slot) {}

  std::string_view bytes_;
  std::size_t slot_;
  std::size_t released_ = 0;
};

}  // namespace keyway
