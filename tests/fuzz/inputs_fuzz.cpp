// Any bytes, under any flags, must give keys or std::invalid_argument. scripts/fuzz.sh runs this.
#include <cstdlib>
#include <stdexcept>
#include <type_traits>

#include "base/json_text.hpp"
#include "keys/csv.hpp"
#include "keys/detect.hpp"
#include "keys/key_spelling.hpp"

namespace keyway {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

constexpr std::size_t flag_bytes = 5;

// Five spaces leave every flag unset.
input_options options_from(std::string_view bytes) {
  std::uint64_t bits = 0;
  for (const char byte : bytes) bits = (bits << 8U) | (static_cast<unsigned char>(byte) ^ 0x20U);
  const auto pick = [&]<class Value>(std::optional<Value>& flag,
                                     std::initializer_list<std::type_identity_t<Value>> values) {
    const auto choices = static_cast<std::uint32_t>(2 * values.size());
    const std::uint64_t chosen = bits % choices;
    bits /= choices;
    if (chosen >= values.size()) flag = std::data(values)[chosen - values.size()];
  };
  input_options options;
  options.skip_bad_rows = (bits & 1U) != 0;
  options.with_sizes = (bits & 2U) != 0;
  if ((bits & 4U) != 0)
    options.format = static_cast<input_format>((bits >> 3U) % 16 % input_format_names.size());
  if ((bits & 128U) != 0) options.places_below = 12;
  bits >>= 8U;
  pick(options.key_field, {"key", "2", "value.a[0]"});
  pick(options.count_field, {"n", "2"});
  pick(options.size_field, {"3"});
  pick(options.separator, {",", " ", "\\", "::"});
  pick(options.quotes, {quoting::backslash, quoting::none});
  pick(options.header_line, {0, 2});
  pick(options.blanks, {blank_lines::null});
  pick(options.blank_key, {blank_keys::empty});
  pick(options.null_text, {"NULL"});
  pick(options.type, {key_type::int32, key_type::uuid, key_type::hex, key_type::base64,
                      key_type::escaped, key_type::byte_list, key_type::integer_text});
  pick(options.key_member, {"a"});
  return options;
}

void read_everything(const std::string& name, std::string_view text, const input_options& options) {
  const auto source = read_any_form(name, prepend(std::string(text), nullptr), options);
  for (key_batch batch; source->next(batch);) {
    require(batch.counts.empty() || batch.counts.size() == batch.keys.size());
    require(batch.bytes.size() == (options.with_sizes ? batch.keys.size() : 0));
    for (const std::uint64_t count : batch.counts) require(count > 0 && count <= max_input_total);
    // The copy makes AddressSanitizer check where each key points.
    for (const key_view key : batch.keys) require(std::string(key.text()).size() <= max_key_size);
  }
  source->finish();
  for (const std::string& note : source->notes()) require(note.starts_with(name));
}

// Inputs here are smaller than a chunk, so the code that cuts chunks is compared with the parsers.
void check_csv_cut(std::string_view text, const input_options& options) {
  const csv_dialect dialect{.separator = options.separator.value_or(";")[0],
                            .quotes = options.quotes.value_or(quoting::doubled),
                            .spaced = !options.separator,
                            .more = options.separator.value_or(";").substr(1)};
  std::size_t whole = 0;
  csv_row row;
  // The extra letter joins a last row that has not ended.
  const std::string longer = std::string(text) + 'x';
  while (true) {
    csv_rows(std::string_view(longer).substr(whole), dialect).next(row);
    if (whole + row.text.size() > text.size()) break;
    whole += row.text.size();
  }
  require(whole_csv_rows(text, dialect) == whole);
}

void check_json_cut(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return;
  const std::size_t extent = json_extent(text);
  std::vector<json_member> members;
  require(parse_json(text, members).size() == extent);
}

}  // namespace
}  // namespace keyway

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace keyway;
  if (size < flag_bytes) return -1;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const input_options options = options_from(input.substr(0, flag_bytes));
  const std::string_view text = input.substr(flag_bytes);
  const auto may_refuse = [](auto action) {
    try {
      action();
    } catch (const std::invalid_argument& refusal) {
      require(*refusal.what() != '\0');
    }
  };
  may_refuse([&] { read_everything(size % 4 == 0 ? "keys.csv" : "keys", text, options); });
  may_refuse([&] { check_json_cut(text); });
  check_csv_cut(text, options);
  require(read_record_time(text).day_first >= record_time::unreadable);
  static_cast<void>(possible_spellings({&text, 1}));
  return 0;
}
