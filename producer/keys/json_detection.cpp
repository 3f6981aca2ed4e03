// Recognises JSON records, and chooses their fields.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/json_text.hpp"
#include "keys/formats.hpp"
#include "keys/json_records.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

bool starts_object(std::string_view text) {
  const std::size_t name = text.find_first_not_of(" \t\r\n", 1);
  return text.starts_with('{') && name != std::string_view::npos && text[name] == '"';
}

// If a tab follows the closing brace, the line is a key with its value and not a JSON record.
bool is_object_line(std::string_view line) {
  line = trim(line);
  if (line.ends_with(',')) line.remove_suffix(1);
  return starts_object(line) && line.ends_with('}') && json_extent(line) == line.size();
}

bool mostly_object_lines(sample_lines lines) {
  const auto is_outermost = [](std::string_view line) {
    return line[0] == '{' && is_object_line(line);
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(lines, is_outermost)) >= lines.size();
}

json_layout layout_of(sample_lines lines) {
  const std::string_view first = trim(lines[0]);
  const bool is_whole = json_extent(first) == first.size();
  if (first.starts_with('[')) {
    const bool is_one_of_many = is_whole && lines.size() > 1 && trim(lines[1]).starts_with('[');
    return is_one_of_many ? json_layout::lines : json_layout::array;
  }
  return is_object_line(first) || mostly_object_lines(lines) ? json_layout::lines
                                                             : json_layout::run;
}

// Fields are chosen from the first records that parse.
class json_sample {
 public:
  json_sample(std::string_view text, json_layout layout) {
    std::vector<json_member> members;
    for (int tried = 0; tried < 1000 && !text.empty(); ++tried) {
      const std::string_view record = take_json_record(text, layout, true);
      try {
        parse_json(record, members);
        for (const json_member& member : members) add_name(member.name);
      } catch (const bad_json&) {
        continue;  // The error is reported later with its line, when the rows are read.
      }
      if (records_.empty() || record[0] == '{') opener_ = record[0];
      records_.push_back(members);
    }
  }

  [[nodiscard]] bool empty() const noexcept { return records_.empty(); }
  [[nodiscard]] char opener() const noexcept { return opener_; }
  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

  [[nodiscard]] bool has(std::string_view path) const {
    std::deque<std::string> storage;
    return std::ranges::any_of(records_, [&](const std::vector<json_member>& members) {
      try {
        return !json_at(members, path, storage).empty();
      } catch (const bad_json& failure) {
        return failure.too_deep;
      }
    });
  }

  // Converts "a.b[0]", ".a.b.0" or "$.a.b[0]" to the form that json_at() takes.
  [[nodiscard]] std::string path(const char* flag, std::string_view typed,
                                 bool may_be_absent) const {
    if (has(typed)) return std::string(typed);
    std::string plain;
    for (const char letter : typed.substr(typed.starts_with('$') ? 1 : 0)) {
      if (letter != ']') plain += letter == '[' ? '.' : letter;
    }
    if (plain.starts_with('.')) plain.erase(0, 1);
    if (may_be_absent || empty() || has(plain)) return plain;
    throw std::invalid_argument(
        fmt::format("{}: none of the first records has \"{}\"; {}: give a path such as value.id{}",
                    flag, typed, described(),
                    flag == std::string_view("--key-field")
                        ? ". If those records simply have no key, add --blank-keys null"
                        : ""));
  }

  [[nodiscard]] std::string described() const {
    if (opener_ == '[') return "they are arrays, with items numbered from 0";
    return names_.empty() ? "they have no fields"
                          : "their fields are " + listed_names(names_, false);
  }

 private:
  void add_name(std::string_view written) {
    std::deque<std::string> storage;
    if (written.empty() || names_.size() >= 1000) return;
    const std::string_view name = json_contents(written, storage);
    if (std::ranges::find(names_, name) == names_.end()) names_.emplace_back(name);
  }

  std::vector<std::vector<json_member>> records_;
  std::vector<std::string> names_;
  char opener_ = '{';
};

std::optional<std::string> key_path(const json_sample& sample, const input_options& options,
                                    std::vector<std::string>& notes) {
  if (options.key_field) {
    return sample.path("--key-field", *options.key_field, options.blank_key.has_value());
  }
  if (sample.opener() != '{' && sample.opener() != '[') return std::nullopt;
  // rpk leaves the member out of a record with no key.
  const bool is_kafka_dump = sample.has("topic") && sample.has("partition") && sample.has("offset");
  if (sample.has("key.payload") && sample.has("key.encoding")) {
    notes.emplace_back(
        "read the keys from key.payload, inside Redpanda Console's wrapper. To choose another "
        "field, give --key-field");
    return "key.payload";
  }
  if (sample.empty() || sample.has("key")) return "key";
  if (const auto key = default_key_field(sample.names(), options)) {
    notes.push_back(
        fmt::format("read the keys from field \"{}\". To choose another field, give --key-field",
                    sample.names()[*key]));
    return sample.names()[*key];
  }
  if (is_kafka_dump) return "key";
  throw std::invalid_argument(fmt::format(
      "cannot tell which part of the JSON records is the key; {}: give --key-field with a path "
      "such as value.id, or --format list if each line is one key. Producers hash the encoded "
      "bytes of an Avro key, so export those bytes and give --key-type hex",
      sample.described()));
}

json_paths choose_paths(const json_sample& sample, const input_options& options,
                        std::vector<std::string>& notes) {
  const auto key = key_path(sample, options, notes);
  auto fields = choose_fields<std::string>(
      sample.names(), key.value_or(""), options, notes,
      [&](const char* flag, const std::string& typed) { return sample.path(flag, typed, false); },
      [&](std::size_t at) { return sample.names()[at]; });
  if (key == "key.payload" && fields.value == "value" && sample.has("value.encoding"))
    fields.value = "value.payload";
  if (options.with_sizes && !fields.size && !fields.value)
    throw no_sizes("JSON with no field named value or payload");
  const bool is_string = options.type.value_or(key_type::string) == key_type::string;
  return {fields, key, sample.opener(), key == "key" && is_string && !options.key_member};
}

}  // namespace

bool looks_like_json(std::string_view sample, sample_lines lines) {
  if (lines.empty()) return false;
  if (mostly_object_lines(lines)) return true;
  // Indented JSON may start below a comment or a message.
  for (std::size_t at = 0; at + 1 < std::min<std::size_t>(lines.size(), 5); ++at) {
    const std::string_view next = trim(lines[at + 1]);
    if (trim(lines[at]) == "{" && next.starts_with('"')) return true;
    if (trim(lines[at]) == "[" && next.find_first_of("\"{[-0123456789") == 0) return true;
  }
  const std::string_view first = trim(lines[0]);
  if (first.starts_with('[') && json_extent(first) >= first.size()) {
    const std::size_t inside = sample.find_first_not_of("[ \t\r\n");
    if (inside > max_json_depth || starts_object(sample.substr(inside))) return true;
    return lines.size() == 1 && sample.find_first_of("\"]-0123456789") == inside;
  }
  // The first line may hold part of a record, or many records.
  const std::size_t extent = json_extent(first);
  if (!starts_object(first)) return false;
  return extent == std::string_view::npos || starts_object(first.substr(extent)) ||
         (lines.size() == 1 && first.substr(extent).find('\t') == std::string_view::npos);
}

format_reader json_format(sampled_text& text, sample_lines lines, const input_options& options) {
  const json_layout layout = layout_of(lines);
  if (layout == json_layout::array) text.start[text.start.find('[')] = ' ';
  form_habits habits{.form = input_format::json, .key_place = "each whole value as a key"};
  json_paths paths = choose_paths(json_sample(text.start, layout), options, habits.notes);
  if (paths.key) habits.key_place = fmt::format("each key in the field \"{}\"", *paths.key);
  return json_reader(options, std::move(habits), layout, std::move(paths));
}

}  // namespace keyway
