// Reads the formats that print a key, a separator and a value.
#include <algorithm>
#include <array>
#include <utility>

#include "base/json_text.hpp"
#include "keys/formats.hpp"
#include "keys/joined_keys.hpp"
#include "keys/lines.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// The console consumer prints its labels in this order.
constexpr std::array<std::string_view, 7> console_labels{
    "CreateTime:", "LogAppendTime:", "NO_TIMESTAMP", "Partition:",
    "Offset:",     "Delivery:",      "Epoch:"};

// Returns the length of the label and its number at the start of the line, or 0.
std::size_t label_size(std::string_view line, std::string_view label) {
  constexpr std::string_view no_number = "NOT_PRESENT";
  if (!line.starts_with(label)) return 0;
  const std::string_view rest = line.substr(label.size());
  if (rest.starts_with(no_number)) return label.size() + no_number.size();
  return label.size() +
         std::min(rest.find_first_not_of("0123456789", rest.starts_with('-') ? 1 : 0), rest.size());
}

// Removes up to `most` labelled fields, and returns how many. The limit matters because a key may
// look like a label.
std::size_t drop_labels(std::string_view& line, std::string_view separator, std::size_t most,
                        row_fields* fields = nullptr) {
  std::size_t dropped = 0;
  for (const std::string_view label : console_labels) {
    if (dropped == most) break;
    const std::size_t end = label_size(line, label);
    if (end == 0 || !line.substr(end).starts_with(separator)) continue;
    const std::string_view number = line.substr(0, end).substr(label.size());
    if (fields != nullptr && label == "Partition:") fields->partition = number;
    if (fields != nullptr && label.ends_with("Time:")) fields->time = number;
    line.remove_prefix(end + separator.size());
    ++dropped;
  }
  return dropped;
}

// A key that is a JSON object may hold the separator.
std::size_t end_of_key(std::string_view line, std::string_view separator) {
  const std::size_t object = line.starts_with("{\"") ? json_extent(line) : std::string_view::npos;
  const bool is_followed = object < line.size() && line.substr(object).starts_with(separator);
  return is_followed ? object : line.find(separator);
}

// Removes the first field, and returns it. The line is empty afterwards if it had no separator.
std::string_view take_field(std::string_view& line, std::string_view separator) {
  const std::string_view field = line.substr(0, end_of_key(line, separator));
  line.remove_prefix(std::min(line.size(), field.size() + separator.size()));
  return field;
}

std::string separator_words(const input_options& options) {
  const std::string separator = options.separator.value_or("\t");
  return separator == "\t" ? "a tab" : '"' + separator + '"';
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
        separator_(options.separator.value_or("\t")),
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
    if (shape_.has_headers) take_field(line, separator_);
    fields.key = line;
    if (!shape_.has_value) return fields;
    const std::size_t end = end_of_key(line, separator_);
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view value = line.substr(end + separator_.size());
    fields.key = line.substr(0, end);
    if (end == 0 && !shape_.is_console) fields.state = key_state::blank;
    fields.value_size = shape_.is_console && value == "null" ? 0 : value.size();
    return fields;
  }

  std::string separator_;
  line_shape shape_;
};

line_shape console_shape(sample_lines sample, std::string_view separator) {
  std::array<std::size_t, console_labels.size() + 1> lines_by_labels{};
  for (std::string_view line : sample) {
    ++lines_by_labels[drop_labels(line, separator, console_labels.size())];
  }
  // Lines with no label are the rest of a value, unless there are no others.
  if (lines_by_labels[0] < sample.size()) lines_by_labels[0] = 0;
  const auto labels =
      static_cast<std::size_t>(std::ranges::max_element(lines_by_labels) - lines_by_labels.begin());
  std::size_t records = 0;
  std::array<std::size_t, 2> with_separators{};  // These have at least one, and at least two.
  std::size_t like_headers = 0;
  bool has_no_headers_word = false;
  for (std::string_view line : sample) {
    if (drop_labels(line, separator, labels) < labels) continue;
    ++records;
    const std::size_t size = line.size();
    const std::string_view first = take_field(line, separator);
    if (first.size() < size) ++with_separators[0];
    if (line.find(separator) != std::string_view::npos) ++with_separators[1];
    has_no_headers_word = has_no_headers_word || first == "NO_HEADERS";
    if (first == "NO_HEADERS" || (first.find(':') != line.npos && !first.starts_with('{')))
      ++like_headers;
  }
  const bool has_headers = records > 0 && like_headers == records &&
                           (has_no_headers_word || with_separators[1] == records);
  return {.is_console = true,
          .labels = labels,
          .has_headers = has_headers,
          .has_value = 2 * with_separators[has_headers ? 1 : 0] >= records};
}

}  // namespace

format_reader key_value_format(const input_options& options) {
  return std::make_unique<key_value_lines>(
      options,
      form_habits{.form = input_format::key_value,
                  .key_place = "each key before " + separator_words(options),
                  .doubted_spellings = null_spellings.size()},
      line_shape{});
}

bool is_console_line(std::string_view line, std::string_view separator) {
  return drop_labels(line, separator, 1) == 1 || line.starts_with("NO_HEADERS\t");
}

std::string console_separator(sample_lines sample) {
  std::optional<std::string_view> common;
  for (const std::string_view line : sample) {
    for (const std::string_view label : console_labels) {
      const std::size_t end = label_size(line, label);
      if (end == 0) continue;
      const std::string_view run = line.substr(end, joint_size(line.substr(end)));
      if (!common) common = run;
      common = std::string_view(run.begin(), std::ranges::mismatch(run, *common).in1);
    }
  }
  return std::string(common.value_or("").empty() || common->starts_with('\t') ? "\t" : *common);
}

format_reader console_format(const input_options& options, sample_lines sample) {
  const line_shape shape = console_shape(sample, options.separator.value_or("\t"));
  if (!shape.has_value && !options.format) {
    throw std::invalid_argument(
        "this console consumer output has keys or values, but not both: export it with --property "
        "print.key=true, or give --format console if these are the keys");
  }
  if (!shape.has_value && options.with_sizes) throw no_sizes("output with no values");
  form_habits habits{.form = input_format::console,
                     .key_place = shape.has_value ? "each key before " + separator_words(options) +
                                                        " and its value"
                                                  : "each key at the end of its line",
                     .doubted_spellings = 2,
                     .prints_null = true};
  if (shape.has_headers) {
    habits.notes.emplace_back(
        "read the field before the key as record headers. To choose the key yourself, give "
        "--format tsv --key-field N");
  }
  return std::make_unique<key_value_lines>(options, std::move(habits), shape);
}

}  // namespace keyway
