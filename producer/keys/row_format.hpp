#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key_source.hpp"

namespace keyway {

inline constexpr std::size_t max_row_size = 64U << 20U;

// A row that cannot be read. `line` counts from 0 within the text that was being parsed.
struct bad_row : std::invalid_argument {
  bad_row(std::uint64_t at_line, const std::string& cause)
      : std::invalid_argument(cause), line(at_line) {}

  std::uint64_t line;
};

// One way of writing keys as rows of text.
class row_format {
 public:
  row_format() = default;
  row_format(const row_format&) = delete;
  row_format& operator=(const row_format&) = delete;
  virtual ~row_format() = default;

  // The length of the whole rows at the start of `text`, which may be 0. Throws bad_row if the
  // first row is past the format's limit, so that a caller never buffers more.
  [[nodiscard]] virtual std::size_t whole_rows(std::string_view text) const = 0;

  // Appends the rows' keys, and returns the number of lines. Only an input's last row may lack its
  // newline. Throws bad_row. Threads: any, concurrently.
  virtual std::uint64_t parse(std::string_view rows, key_batch& batch) = 0;

  // Once every row is parsed: throws std::invalid_argument if the text should have gone on.
  virtual void finish() const {}

  virtual void add_note(std::string note) = 0;
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
};

}  // namespace keyway
