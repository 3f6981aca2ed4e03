// What every form shares once a row is split: null keys, key types, counts, sizes and bad rows.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/input_options.hpp"
#include "keys/row_format.hpp"

namespace keyway {

inline constexpr const char* oversized_key =
    "the key is over 1 MiB, which is more than a broker takes by default: "
    "check that the file has one key on each line";

enum class key_state : std::uint8_t {
  text,
  null,
  blank,         // null unless the user says otherwise
  quoted_blank,  // empty unless the user says otherwise
};

// One row, as written. `key` must live as long as the batch.
struct row_fields {
  std::string_view key;
  key_state state = key_state::text;
  std::optional<std::string_view> count = std::nullopt;
  std::optional<std::string_view> size = std::nullopt;
  std::uint64_t value_size = 0;
  std::optional<std::string_view> partition = std::nullopt;
  std::string_view time = {};
};

// What is counted for the notes. The first three follow `null_spellings`.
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
  kinds
};
inline constexpr std::array<std::string_view, 3> null_spellings{"NULL", "\\N", "null"};

// What a form leaves in doubt, and how it was chosen.
struct form_habits {
  std::size_t doubted_spellings = 0;  // how many of `null_spellings` get a note
  bool prints_null = false;           // "null" is a null key by default
  bool may_be_edited = false;         // so padding and legacy encodings get a note
  std::vector<std::string> notes = {};
};

class row_sink;

class record_format : public row_format {
 public:
  record_format(input_options options, form_habits habits);

  // For forms whose rows are lines.
  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override;
  std::uint64_t parse(std::string_view rows, key_batch& batch) final;
  void add_note(std::string note) final { habits_.notes.push_back(std::move(note)); }
  [[nodiscard]] std::vector<std::string> notes() const final;

 protected:
  // Returns the number of lines.
  virtual std::uint64_t read(std::string_view rows, row_sink& sink) = 0;

  [[nodiscard]] const input_options& options() const noexcept { return options_; }

 private:
  friend class row_sink;

  input_options options_;
  form_habits habits_;
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(sighting::kinds)> seen_{};
};

// Takes the rows of one chunk. Each `row` is a part of that chunk.
class row_sink {
 public:
  row_sink(record_format& format, std::string_view rows, key_batch& batch);
  row_sink(const row_sink&) = delete;
  row_sink& operator=(const row_sink&) = delete;
  ~row_sink();

  void add(std::string_view row, const row_fields& fields);
  void add_blank_line();
  void count(sighting what, std::uint64_t times = 1) noexcept {
    seen_[static_cast<std::size_t>(what)] += times;
  }

  // A malformed row: throws bad_row for the line of `fault` or of the row, unless those are
  // skipped.
  void reject(std::string_view row, std::string_view cause, const char* fault = nullptr);
  // A row past a limit, which is never skipped.
  [[noreturn]] void refuse(std::string_view row, const std::string& cause) const;

  [[nodiscard]] key_batch& batch() const noexcept { return *batch_; }

 private:
  key_view key_of(const row_fields& fields);
  key_view key_from_text(std::string_view text);

  record_format* format_;
  const input_options* options_;
  std::string_view rows_;
  key_batch* batch_;
  std::array<std::uint64_t, static_cast<std::size_t>(sighting::kinds)> seen_{};
};

// The refusal of an input that has no sizes, when they are needed. `what` is like "a plain list".
[[nodiscard]] std::invalid_argument no_sizes(std::string_view what);

}  // namespace keyway
