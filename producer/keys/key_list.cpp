// Reads a plain list, which has one key on each line.
#include <array>

#include "keys/formats.hpp"
#include "keys/lines.hpp"
#include "keys/plain_keys.hpp"

namespace keyway {
namespace {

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
    const plain_keys plain(options());
    std::uint64_t lines = uses_vectors ? read_runs(rows, plain, sink) : 0;
    for_each_line(rows, [&](std::string_view line) {
      add(line, plain, sink);
      ++lines;
    });
    return lines;
  }

  // Takes most of the lines from `rows`, and returns their number.
  KEYWAY_TUNED [[gnu::flatten]] static std::uint64_t read_runs(std::string_view& rows,
                                                               plain_keys plain, row_sink& sink) {
    const auto* const bytes = key_view(rows).data();
    line_runs<4> runs(rows);
    std::vector<key_view>& keys = sink.batch().keys;
    std::array<key_view, line_runs<4>::most_lines> run;
    std::uint64_t lines = 0;
    for (auto starts = runs.next(); starts.size() > 1; starts = runs.next()) {
      const std::span whole_lines = std::span(run).first(starts.size() - 1);
      for (std::size_t at = 0; at < whole_lines.size(); ++at)
        whole_lines[at] = {bytes + starts[at], starts[at + 1] - starts[at] - 1};
      if (plain.surely_include(rows, starts)) {
        keys.insert(keys.end(), whole_lines.begin(), whole_lines.end());
      } else {
        for (const key_view whole : whole_lines) {
          const std::string_view line = whole.text();
          add(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line, plain, sink);
        }
      }
      lines += whole_lines.size();
    }
    rows = runs.rest();
    return lines;
  }

  static void add(std::string_view line, plain_keys plain, row_sink& sink) {
    if (plain.include(line)) [[likely]] {
      sink.batch().keys.emplace_back(line);
    } else {
      add_checked(line, sink);
    }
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
