// Reads the formats that print a key, a separator and a value.
#include <algorithm>
#include <array>
#include <utility>

#include "keys/formats.hpp"
#include "keys/lines.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// The console consumer prints its labels in this order.
constexpr std::array<std::string_view, 7> console_labels{
    "CreateTime:", "LogAppendTime:", "NO_TIMESTAMP", "Partition:",
    "Offset:",     "Delivery:",      "Epoch:"};

// Removes up to `most` labelled fields, and returns how many. The limit matters because a key may
// look like a label.
std::size_t drop_labels(std::string_view& line, char separator, std::size_t most,
                        row_fields* fields = nullptr) {
  std::size_t dropped = 0;
  for (const std::string_view label : console_labels) {
    if (dropped == most) break;
    const std::size_t end = line.starts_with(label) ? line.find(separator) : std::string_view::npos;
    if (end == std::string_view::npos) continue;
    const std::string_view number = line.substr(0, end).substr(std::min(end, label.size()));
    if (number != "NOT_PRESENT" && number.find_first_not_of("-0123456789") != number.npos) continue;
    if (fields != nullptr && label == "Partition:") fields->partition = number;
    if (fields != nullptr && label.ends_with("Time:")) fields->time = number;
    line.remove_prefix(end + 1);
    ++dropped;
  }
  return dropped;
}

struct line_shape {
  bool is_console = false;
  std::size_t labels = 0;
  bool has_headers = false;
  bool has_value = true;
};

class key_value_lines final : public record_format {
 public:
  key_value_lines(const input_options& options, form_habits habits, line_shape shape)
      : record_format(options, std::move(habits)),
        separator_(options.separator.value_or('\t')),
        shape_(shape) {}

 private:
  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    for_each_line(rows, [&](std::string_view line) {
      if (const auto fields = fields_of(line)) {
        sink.add(line, *fields);
      } else if (!trim(line).empty()) {
        sink.reject(line,
                    "the line lacks a separator or a field, perhaps because a value contains a "
                    "line break: export with kcat -J, or change --format or --separator");
      }
    });
    return count_newlines(rows);
  }

  [[nodiscard]] std::optional<row_fields> fields_of(std::string_view line) const {
    row_fields fields;
    if (drop_labels(line, separator_, shape_.labels, &fields) < shape_.labels) return std::nullopt;
    if (shape_.has_headers) line.remove_prefix(line.find(separator_) + 1);
    fields.key = line;
    if (!shape_.has_value) return fields;
    const std::size_t end = line.find(separator_);
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view value = line.substr(end + 1);
    fields.key = line.substr(0, end);
    if (end == 0 && !shape_.is_console) fields.state = key_state::blank;
    fields.value_size = shape_.is_console && value == "null" ? 0 : value.size();
    return fields;
  }

  char separator_;
  line_shape shape_;
};

line_shape console_shape(sample_lines sample, char separator) {
  std::array<std::size_t, console_labels.size() + 1> lines_by_labels{};
  for (std::string_view line : sample) {
    ++lines_by_labels[drop_labels(line, separator, console_labels.size())];
  }
  // Lines with no label are the rest of a value, unless there are no others.
  if (lines_by_labels[0] < sample.size()) lines_by_labels[0] = 0;
  const auto labels =
      static_cast<std::size_t>(std::ranges::max_element(lines_by_labels) - lines_by_labels.begin());
  std::size_t records = 0;
  std::size_t with_value = 0;
  std::size_t with_headers = 0;
  for (std::string_view line : sample) {
    if (drop_labels(line, separator, labels) < labels) continue;
    const std::vector<std::string_view> fields = split(line, separator);
    const bool like_headers = fields[0] == "NO_HEADERS" || fields[0].find(':') != line.npos;
    ++records;
    if (fields.size() > 1) ++with_value;
    if (fields[0] == "NO_HEADERS" || (like_headers && fields.size() > 2)) ++with_headers;
    if (fields[0] == "NO_HEADERS" && fields.size() == 2) --with_value;
  }
  return {.is_console = true,
          .labels = labels,
          .has_headers = records > 0 && with_headers == records,
          .has_value = 2 * with_value >= records};
}

}  // namespace

format_reader key_value_format(const input_options& options) {
  return std::make_unique<key_value_lines>(
      options, form_habits{.doubted_spellings = null_spellings.size()}, line_shape{});
}

bool is_console_line(std::string_view line, const input_options& options) {
  return drop_labels(line, options.separator.value_or('\t'), 1) == 1 ||
         line.starts_with("NO_HEADERS\t");
}

format_reader console_format(const input_options& options, sample_lines sample) {
  const line_shape shape = console_shape(sample, options.separator.value_or('\t'));
  if (!shape.has_value && !options.format) {
    throw std::invalid_argument(
        "this console consumer output has keys or values, but not both: export it with --property "
        "print.key=true, or give --format console if these are the keys");
  }
  if (!shape.has_value && options.with_sizes) throw no_sizes("output with no values");
  form_habits habits{.prints_null = true};
  if (shape.has_headers) {
    habits.notes.emplace_back(
        "read the field before the key as record headers. To choose the key yourself, give "
        "--format tsv --key-field N");
  }
  return std::make_unique<key_value_lines>(options, std::move(habits), shape);
}

}  // namespace keyway
