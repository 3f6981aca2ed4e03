#include "keys/json_records.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/encoding.hpp"
#include "keys/json_shape.hpp"
#include "keys/plain_keys.hpp"

namespace keyway {
namespace {

constexpr std::string_view key_hex_name = R"("key_hex")";
constexpr std::string_view between_records = ", \t\r\n";

void read_key(std::string_view key, row_fields& fields, std::deque<std::string>& storage) {
  fields.key = json_contents(key, storage);
  fields.state = key.empty() ? key_state::blank : key_state::text;
  if (key == "null") fields.state = key_state::null;
}

// value_at(field) returns a field's JSON, or an empty view.
template <class Field>
void read_others(const chosen_fields<Field>& chosen, const auto& value_at, row_fields& fields,
                 std::deque<std::string>& storage) {
  if (chosen.count) fields.count = json_contents(value_at(*chosen.count), storage);
  if (chosen.size) fields.size = json_contents(value_at(*chosen.size), storage);
  if (chosen.partition) fields.partition = json_contents(value_at(*chosen.partition), storage);
  if (chosen.time) fields.time = json_contents(value_at(*chosen.time), storage);
  if (chosen.value) {
    const std::string_view value = value_at(*chosen.value);
    fields.value_size = value == "null" ? 0 : json_contents(value, storage).size();
  }
}

// In the lines of one shape, a path always starts in the same member.
struct shaped_field {
  std::size_t member;
  std::string_view name;         // This is the member's name as it is written.
  std::string_view deeper_path;  // It is empty if the path ends at that member.
};

struct shaped_fields : chosen_fields<shaped_field> {
  shaped_field key;
};

// Returns none unless each path can start in exactly one member. Throws bad_json.
std::optional<shaped_fields> fields_in_shape(const json_paths& paths, std::string_view key_path,
                                             std::span<const json_member> members) {
  std::deque<std::string> storage;
  bool is_certain = true;
  const auto find = [&](std::string_view path) {
    shaped_field field{};
    int candidates = 0;
    for (std::size_t at = 0; at < members.size(); ++at) {
      const std::string_view name = json_contents(members[at].name, storage);
      if (!path.starts_with(name) || (path != name && path[name.size()] != '.')) continue;
      field = {.member = at, .name = members[at].name, .deeper_path = path == name ? "" : path};
      ++candidates;
    }
    is_certain = is_certain && candidates == 1;
    return field;
  };
  const auto find_if_set = [&](const std::optional<std::string>& path) {
    return path ? std::optional(find(*path)) : std::nullopt;
  };
  const shaped_fields fields{{.count = find_if_set(paths.count),
                              .size = find_if_set(paths.size),
                              .value = find_if_set(paths.value),
                              .partition = find_if_set(paths.partition),
                              .time = find_if_set(paths.time)},
                             find(key_path)};
  return is_certain ? std::optional(fields) : std::nullopt;
}

class json_records final : public record_format {
 public:
  json_records(const input_options& options, form_habits habits, json_layout layout,
               json_paths paths)
      : record_format(options, std::move(habits)), layout_(layout), paths_(std::move(paths)) {}

  [[nodiscard]] std::size_t whole_rows(std::string_view text) const override {
    if (layout_ == json_layout::lines) return text.rfind('\n') + 1;
    std::string_view rest = text;
    while (!take_json_record(rest, layout_, false).empty()) {
    }
    return text.size() - rest.size();
  }

  void finish() const override {
    if (layout_ == json_layout::array && !closed_) {
      throw std::invalid_argument(
          "the JSON array is never closed, so the file is truncated: export it again");
    }
  }

 private:
  struct known_shape {
    json_shape shape;
    shaped_fields fields;
  };

  std::uint64_t read(std::string_view rows, row_sink& sink) override {
    std::vector<json_member> members;
    std::optional<known_shape> known;
    if (uses_vectors && layout_ == json_layout::lines)
      known = shape_of(rows.substr(0, rows.find('\n') + 1), members);
    const std::uint64_t lines = known ? read_runs(rows, *known, members, sink) : 0;
    parse(rows, members, sink);
    return lines + count_newlines(rows);
  }

  std::optional<known_shape> shape_of(std::string_view line,
                                      std::vector<json_member>& members) const {
    if (!paths_.key || paths_.opener != '{' || !line.starts_with('{')) return std::nullopt;
    try {
      const std::string_view rest = line.substr(parse_json(line, members).size());
      if (rest.find_first_not_of(between_records) != std::string_view::npos ||
          (paths_.takes_key_hex &&
           std::ranges::count(members, key_hex_name, &json_member::name) > 0))
        return std::nullopt;
      const auto fields = fields_in_shape(paths_, *paths_.key, members);
      if (!fields) return std::nullopt;
      auto shape = json_shape::of(line, members);
      if (!shape) return std::nullopt;
      return known_shape{.shape = *std::move(shape), .fields = *fields};
    } catch (const bad_json&) {
      return std::nullopt;  // parse() reports it.
    }
  }

  // This is the fast path. It takes most of the lines from `rows`, and returns their number.
  KEYWAY_TUNED std::uint64_t read_runs(std::string_view& rows, known_shape& known,
                                       std::vector<json_member>& members, row_sink& sink) {
    const plain_keys plain(options());
    const bool needs_only_key =
        known.fields.are_all_absent() && known.fields.key.deeper_path.empty();
    row_fields fields;  // Every line sets the same fields, so they are not cleared each time.
    json_shape::runs runs(rows);
    std::uint64_t lines = 0;
    for (auto starts = runs.next(); starts.size() > 1; starts = runs.next()) {
      known.shape.match(rows, starts);
      for (std::size_t at = 0; at + 1 < starts.size(); ++at) {
        const bool fits = known.shape.fits(at);
        if (fits && needs_only_key) {
          const std::string_view key =
              unescaped_text(known.shape.value(at, known.fields.key.member));
          if (plain.include(key)) [[likely]] {
            sink.batch().keys.emplace_back(key);
            continue;
          }
        }
        const std::string_view line(&rows[starts[at]], starts[at + 1] - starts[at] - 1);
        if (!fits || !add_shaped(line, at, known, fields, sink)) parse(line, members, sink);
      }
      lines += starts.size() - 1;
    }
    rows = runs.rest();
    return lines;
  }

  // Returns the contents of a string that has no escapes, or else an empty view.
  KEYWAY_TUNED static std::string_view unescaped_text(std::string_view value) noexcept {
    if (value[0] != '"') return {};
    for (std::size_t at = 1;; at += wide::size) {
      const wide::bytes bytes = wide::at(value.data() + at);
      const std::uint32_t stops = wide::mask((bytes == '"') | (bytes == '\\'));
      if (stops == 0 && at + wide::size < value.size()) continue;
      if (at + wide::first_bit(stops) + 1 != value.size()) return {};
      return {value.data() + 1, value.size() - 2};
    }
  }

  // Returns false if a field is malformed.
  [[gnu::noinline, gnu::flatten]] static bool add_shaped(std::string_view line, std::size_t at,
                                                         const known_shape& known,
                                                         row_fields& fields, row_sink& sink) {
    std::deque<std::string>& storage = sink.batch().decoded;
    const auto value_at = [&](const shaped_field& field) {
      const json_member member{.name = field.name, .value = known.shape.value(at, field.member)};
      return field.deeper_path.empty() ? member.value
                                       : json_at({&member, 1}, field.deeper_path, storage);
    };
    try {
      read_key(value_at(known.fields.key), fields, storage);
      read_others(known.fields, value_at, fields, storage);
    } catch (const bad_json&) {
      return false;
    }
    sink.add(line, fields);
    return true;
  }

  [[gnu::noinline]] void parse(std::string_view rows, std::vector<json_member>& members,
                               row_sink& sink) {
    for (std::string_view rest = rows; !rest.empty();) {
      std::string_view row = take_json_record(rest, layout_, true);
      if (layout_ == json_layout::array && row == "]") {
        closed_ = true;
        continue;
      }
      try {
        // A line may hold several records.
        while (!row.empty()) {
          const std::string_view record = parse_json(row, members);
          const std::size_t next = row.find_first_not_of(between_records, record.size());
          if (next != std::string_view::npos && (row[next] != '{' || row[0] != '{')) {
            throw bad_json(&row[next],
                           "text follows the JSON value: correct it, or change --format");
          }
          sink.add(record, fields_of(record, members, sink.batch().decoded));
          row.remove_prefix(std::min(next, row.size()));
        }
      } catch (const bad_json& failure) {
        if (failure.too_deep) sink.refuse(row, failure.what());
        sink.reject(row, failure.what(), failure.fault);
      }
    }
  }

  row_fields fields_of(std::string_view record, const std::vector<json_member>& members,
                       std::deque<std::string>& storage) const {
    if (paths_.key ? record[0] != paths_.opener : record[0] == '{' || record[0] == '[') {
      throw bad_json(nullptr,
                     "this JSON value has a different type from the first record: correct it");
    }
    const auto value_at = [&](const std::string& path) { return json_at(members, path, storage); };
    row_fields fields;
    read_key(paths_.key ? value_at(*paths_.key) : record, fields, storage);
    for (const json_member& member : members) {
      if (member.name != key_hex_name || !paths_.takes_key_hex) continue;
      auto bytes = from_hex(json_contents(member.value, storage));
      if (!bytes)
        throw bad_json(&member.value.front(), "key_hex needs pairs of hex digits: correct it");
      fields.key = storage.emplace_back(*std::move(bytes));
    }
    read_others(paths_, value_at, fields, storage);
    return fields;
  }

  json_layout layout_;
  json_paths paths_;
  std::atomic<bool> closed_ = false;
};

}  // namespace

std::string_view take_json_record(std::string_view& rest, json_layout layout, bool is_all) {
  while (!rest.empty() && (is_json_space(rest[0]) || rest[0] == ',')) rest.remove_prefix(1);
  if (rest.empty()) return {};
  std::size_t size = 1;
  if (layout == json_layout::lines) {
    size = rest.find('\n');
  } else if (layout == json_layout::run || rest[0] != ']') {
    size = json_extent(rest);
  }
  if (size == std::string_view::npos && !is_all) return {};
  const std::string_view record = rest.substr(0, size);
  rest.remove_prefix(record.size());
  return record;
}

std::unique_ptr<record_format> json_reader(const input_options& options, form_habits habits,
                                           json_layout layout, json_paths paths) {
  return std::make_unique<json_records>(options, std::move(habits), layout, std::move(paths));
}

}  // namespace keyway
