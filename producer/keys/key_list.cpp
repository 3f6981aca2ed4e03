#include "keys/key_list.hpp"

#include <array>
#include <utility>

#include "keys/lines.hpp"
#include "keys/record_format.hpp"

namespace keyway {
namespace {

// Keys' lengths are hard to predict, so the rare bytes at their ends are looked up first.
constexpr auto doubted_ends = [] {
  std::array<std::uint8_t, 256> marks{};
  for (const char last : {' ', 'L', 'l', 'N'}) marks[static_cast<unsigned char>(last)] = 1;
  return marks;
}();

// True for a padded key, each of `null_spellings`, and few others.
bool may_need_a_note(std::string_view key) noexcept {
  if (key.front() == ' ') return true;
  if (doubted_ends[static_cast<unsigned char>(key.back())] == 0) return false;
  return key.size() <= 4 || key.back() == ' ';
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
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    const bool as_written =
        options().type.value_or(key_type::string) == key_type::string && !options().null_text;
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

std::unique_ptr<row_format> key_list_format(const input_options& options,
                                            std::vector<std::string> notes) {
  if (options.with_sizes) throw no_sizes("a plain list");
  return std::make_unique<key_list>(options, form_habits{.doubted_spellings = null_spellings.size(),
                                                         .may_be_edited = true,
                                                         .notes = std::move(notes)});
}

}  // namespace keyway
