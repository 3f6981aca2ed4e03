// Does what all formats share once a row is split: null keys, key types, counts, sizes and bad
// rows.
#pragma once

#include <array>
#include <atomic>
#include <stdexcept>

#include "keys/input_options.hpp"
#include "keys/key_source.hpp"

namespace keyway {

inline constexpr const char* oversized_key =
    "the key is over 1 MiB, which is more than a broker accepts by default: check that the file "
    "has one key on each line";

// A row cannot be read. `line` counts from 0 within the text that was being parsed.
struct bad_row : std::invalid_argument {
  bad_row(std::uint64_t at_line, const std::string& cause)
      : std::invalid_argument(cause), line(at_line) {}

  std::uint64_t line;
};

// By default, a blank key is null and a quoted blank key is empty.
enum class key_state : std::uint8_t { text, null, blank, quoted_blank };

// These are one row's fields as they are written. `key` must live as long as the batch.
struct row_fields {
  std::string_view key;
  key_state state = key_state::text;
  std::optional<std::string_view> count = std::nullopt;
  std::optional<std::string_view> size = std::nullopt;
  std::uint64_t value_size = 0;
  std::optional<std::string_view> partition = std::nullopt;
  std::string_view time = {};
};

// Each of these is counted for a note. The first three are in the order of `null_spellings`.
enum class sighting : std::uint8_t {
  upper_null,
  backslash_n,
  lower_null,
  assumed_null,
  blank_line,
  blank_key,
  quoted_blank_key,
  not_utf8,
  padded_key,
  empty_counted_row,
  bad_row,
  bad_line,
  repeated_header,
  totals_row,
  tool_message,
  kinds
};
inline constexpr std::array<std::string_view, 3> null_spellings{"NULL", "\\N", "null"};

// These say what is ambiguous in a format, and what keyway guessed about this input.
struct form_habits {
  input_format form;
  std::string key_place;              // It completes "read as csv, with ...".
  std::size_t doubted_spellings = 0;  // This many of `null_spellings` get a note.
  bool prints_null = false;           // The text "null" is a null key by default.
  bool may_be_edited = false;         // Padded keys and keys that are not UTF-8 get a note.
  std::vector<std::string> notes = {};
};

class row_sink;

// Each subclass reads one way of writing keys as rows of text.
class record_format {
 public:
  record_format(input_options options, form_habits habits)
      : options_(std::move(options)), habits_(std::move(habits)) {}
  virtual ~record_format() = default;

  // Returns the length of the whole rows at the start of `text`, which may be 0. Throws bad_row if
  // the first row is over the format's limit, so that a caller never buffers more.
  [[nodiscard]] virtual std::size_t whole_rows(std::string_view text) const {
    return text.rfind('\n') + 1;
  }

  // Gives each row to `sink`, and returns the number of lines. Only an input's last row may lack
  // its newline. Throws bad_row. Any threads may call it at once.
  virtual std::uint64_t read(std::string_view rows, row_sink& sink) = 0;

  // Call it after the last row. Throws std::invalid_argument if the text is incomplete.
  virtual void finish() const {}

  // These notes, on how the format was detected, come before the format's own.
  void prepend_notes(const std::vector<std::string>& notes) {
    habits_.notes.insert(habits_.notes.begin(), notes.begin(), notes.end());
  }
  // The first note says how the input was read.
  [[nodiscard]] std::vector<std::string> notes() const;

  [[nodiscard]] const input_options& options() const noexcept { return options_; }

 private:
  friend class row_sink;

  input_options options_;
  form_habits habits_;
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(sighting::kinds)> sightings_{};
};

// Adds the rows of one chunk to a batch. Each `row` must be a part of that chunk.
class row_sink {
 public:
  row_sink(record_format& format, std::string_view rows, key_batch& batch);
  row_sink(const row_sink&) = delete;
  row_sink& operator=(const row_sink&) = delete;
  ~row_sink();

  void add(std::string_view row, const row_fields& fields);
  void add_blank_line();
  void count(sighting what, std::uint64_t times = 1) noexcept {
    sightings_[static_cast<std::size_t>(what)] += times;
  }

  // Throws bad_row for the line of `fault`, or else of the row. With --skip-bad-rows, it counts
  // the row instead.
  void reject(std::string_view row, std::string_view cause, const char* fault = nullptr);
  // Throws bad_row for a row that is over a limit, even with --skip-bad-rows.
  [[noreturn]] void refuse(std::string_view row, const std::string& cause) const;

  [[nodiscard]] key_batch& batch() const noexcept { return *batch_; }

 private:
  bool skips_as_message(std::string_view row);
  key_view key_of(const row_fields& fields);
  key_view key_from_text(std::string_view text);

  record_format* format_;
  const input_options* options_;
  std::string_view rows_;
  key_batch* batch_;
  std::array<std::uint64_t, static_cast<std::size_t>(sighting::kinds)> sightings_{};
};

// Returns the error for an input that lacks record sizes. `what` is, for example, "a plain list".
[[nodiscard]] std::invalid_argument no_sizes(std::string_view what);

}  // namespace keyway
