#include "keys/key_list.hpp"

#include <fmt/core.h>

#include <atomic>

#include "keys/lines.hpp"

namespace keyway {
namespace {

constexpr const char* oversized_key =
    "the key is over 1 MiB, which is more than a broker takes by default: "
    "check that the file has one key on each line";

class key_list final : public row_format {
 public:
  explicit key_list(const input_options& options)
      : options_(options), type_(options.type.value_or(key_type::string)) {}

  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override {
    const std::size_t length = text.rfind('\n') + 1;
    // Hex doubles a key's length.
    if (length == 0 && text.size() > 3 * max_key_size) throw bad_row(0, oversized_key);
    return length;
  }

  std::uint64_t parse(std::string_view rows, key_batch& batch) override {
    std::uint64_t lines = 0;
    std::uint64_t blanks = 0;
    for_each_line(rows, [&](std::string_view line) {
      if (type_ == key_type::string && !line.empty() && line.size() <= max_key_size) [[likely]] {
        batch.keys.emplace_back(line);
      } else if (line.empty()) {
        ++blanks;
        add_blank(batch);
      } else {
        add_checked(line, lines, batch);
      }
      ++lines;
    });
    blanks_ += blanks;
    return lines;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    if (blanks_ == 0 || options_.blanks) return {};
    return {fmt::format(
        "skipped {} blank line{}; --blank-lines skip|null|empty says what a blank line stands for",
        blanks_.load(), blanks_ == 1 ? "" : "s")};
  }

 private:
  void add_blank(key_batch& batch) const {
    if (options_.blanks == blank_lines::null) batch.keys.emplace_back();
    if (options_.blanks == blank_lines::empty) batch.keys.emplace_back("");
  }

  void add_checked(std::string_view text, std::uint64_t line, key_batch& batch) const {
    try {
      batch.keys.push_back(batch.keep(serialize_key(text, type_)));
    } catch (const std::invalid_argument& failure) {
      throw bad_row(line, failure.what());
    }
    if (batch.keys.back().size() > max_key_size) throw bad_row(line, oversized_key);
  }

  input_options options_;
  key_type type_;
  std::atomic<std::uint64_t> blanks_ = 0;
};

}  // namespace

std::unique_ptr<row_format> key_list_format(const input_options& options) {
  return std::make_unique<key_list>(options);
}

}  // namespace keyway
