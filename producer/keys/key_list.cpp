// Reads a plain list, which has one key on each line.
#include <array>

#include "keys/formats.hpp"
#include "keys/lines.hpp"

namespace keyway {
namespace {

// Each reason for a note has one bit. It can apply only if a key's first and last bytes both have
// that bit.
using byte_marks = std::array<std::uint8_t, 256>;

constexpr byte_marks marks_for_end(bool is_first) {
  constexpr std::uint8_t leading_space = 1;
  constexpr std::uint8_t trailing_space = 2;
  byte_marks marks{};
  marks.fill(is_first ? trailing_space : leading_space);
  marks[' '] = leading_space | trailing_space;
  unsigned bit = trailing_space;
  for (const std::string_view spelling : null_spellings) {
    bit *= 2;
    const auto end = static_cast<unsigned char>(is_first ? spelling.front() : spelling.back());
    marks[end] = static_cast<std::uint8_t>(marks[end] | bit);
  }
  // kcat's messages start with '%', and the console consumer's is "Processed ... messages".
  marks['%'] |= is_first ? trailing_space | leading_space : 0;
  marks[is_first ? 'P' : 's'] |= 0x80U;
  return marks;
}

// Returns true for a padded key, a tool's message, each of `null_spellings`, and few other keys. It
// has no branch to mispredict.
bool may_need_a_note(std::string_view key) noexcept {
  static constexpr byte_marks first = marks_for_end(true);
  static constexpr byte_marks last = marks_for_end(false);
  return (first[static_cast<unsigned char>(key.front())] &
          last[static_cast<unsigned char>(key.back())]) != 0;
}

class key_list final : public record_format {
 public:
  using record_format::record_format;

  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override {
    const std::size_t length = text.rfind('\n') + 1;
    // Hex doubles a key's length.
    if (length == 0 && text.size() > 3 * max_key_size) throw bad_row(0, oversized_key);
    return length;
  }

 private:
  [[gnu::flatten]] std::uint64_t read(std::string_view rows, row_sink& sink) override {
    const bool as_written = options().type.value_or(key_type::string) == key_type::string &&
                            !options().null_text && !options().key_member;
    const std::size_t longest_as_written = as_written ? max_key_size : 0;
    std::vector<key_view>& keys = sink.batch().keys;
    std::uint64_t lines = 0;
    for_each_line(rows, [&](std::string_view line) {
      if (line.size() - 1 < longest_as_written && !may_need_a_note(line)) [[likely]] {
        keys.emplace_back(line);
      } else {
        add_checked(line, sink);
      }
      ++lines;
    });
    return lines;
  }

  [[gnu::noinline]] static void add_checked(std::string_view line, row_sink& sink) {
    if (line.empty()) {
      sink.add_blank_line();
    } else {
      sink.add(line, {.key = line});
    }
  }
};

}  // namespace

format_reader key_list_format(const input_options& options) {
  if (options.with_sizes) throw no_sizes("a plain list");
  return std::make_unique<key_list>(options, form_habits{.form = input_format::list,
                                                         .key_place = "each whole line as a key",
                                                         .doubted_spellings = null_spellings.size(),
                                                         .may_be_edited = true});
}

}  // namespace keyway
