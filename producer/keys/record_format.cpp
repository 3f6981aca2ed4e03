#include "keys/record_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "keys/lines.hpp"
#include "keys/tool_messages.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

// Spreadsheets and data frames write 12 as 12.0 or 1.2E+01.
std::optional<std::uint64_t> whole_number(std::string_view text) {
  if (const auto plain = parse_unsigned(text)) return plain;
  text = trim(text);
  // In much of the world 1.000 is a thousand.
  const std::size_t point = text.find('.');
  if (point <= 3 && text.size() == point + 4 && parse_unsigned(text.substr(point + 1))) {
    return std::nullopt;
  }
  const double value = number_in<double>(text).value_or(-1);
  if (value < 0 || !std::isfinite(value) || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(std::min(value, 2 * static_cast<double>(max_input_total)));
}

std::uint64_t parse_amount(std::string_view text, const char* what) {
  if (const auto amount = whole_number(text)) return *amount;
  throw std::invalid_argument(
      fmt::format("the {0} \"{1}\" is not a plain whole number: write it with no sign, unit or "
                  "thousands separator, or change --{0}-field",
                  what, text.substr(0, 60)));
}

[[gnu::noinline]] std::int32_t parse_any_partition(std::string_view text, std::int32_t count) {
  const auto partition = whole_number(text);
  if (!partition) {
    throw std::invalid_argument(fmt::format(
        "the partition \"{}\" is not a whole number: correct it, or change --partition-field",
        text.substr(0, 60)));
  }
  if (*partition >= static_cast<std::uint64_t>(count)) {
    throw std::invalid_argument(fmt::format(
        "a topic of {} partitions has no partition {}: check --partitions", count, *partition));
  }
  return static_cast<std::int32_t>(*partition);
}

std::int32_t parse_partition(std::string_view text, std::int32_t count) {
  const std::uint32_t plain = number_in<std::uint32_t>(text).value_or(UINT32_MAX);
  return std::cmp_less(plain, count) ? static_cast<std::int32_t>(plain)
                                     : parse_any_partition(text, count);
}

}  // namespace

std::vector<std::string> record_format::notes() const {
  std::vector<std::string> all = habits_.notes;
  all.insert(
      all.begin(),
      fmt::format("read as {}, with {}{}, and --key-type {}",
                  input_format_names[static_cast<std::size_t>(habits_.form)], habits_.key_place,
                  options_.key_member ? ", at the member " + *options_.key_member : "",
                  name_of(options_.type.value_or(key_type::string))));
  const auto total = [&](sighting what) {
    return sightings_[static_cast<std::size_t>(what)].load();
  };
  const auto note = [&](sighting what, const char* verb, const char* thing, std::string_view rest) {
    if (total(what) > 0)
      all.push_back(fmt::format("{} {}{}", verb, counted(total(what), thing), rest));
  };
  if (!options_.blanks) {
    note(sighting::blank_line, "skipped", "blank line",
         ". If a blank line is a null or empty key, give --blank-lines null|empty");
  }
  // A file that has both kinds of blank key distinguishes null from empty, so it needs no note.
  if (!options_.blank_key &&
      (total(sighting::blank_key) == 0 || total(sighting::quoted_blank_key) == 0)) {
    note(sighting::blank_key, "read", "blank or missing key",
         " as null. If such keys are empty, give --blank-keys empty");
    note(sighting::quoted_blank_key, "read", "\"\" key",
         " as empty. If such keys are null, give --blank-keys null");
  }
  for (std::size_t at = 0; at < null_spellings.size(); ++at) {
    note(static_cast<sighting>(at), "read", "key",
         fmt::format(" as the text \"{0}\". If such keys are null, give --null-text '{0}'",
                     null_spellings[at]));
  }
  note(sighting::assumed_null, "read", "key",
       " as null. If such keys are the text \"null\", give --null-text none");
  note(sighting::not_utf8, "hashed", "key",
       " byte for byte. Such keys are not in UTF-8. If your producers send UTF-8, convert the file "
       "with iconv");
  note(sighting::padded_key, "kept the spaces at the start or end of", "key",
       ". If your producers do not send these spaces, remove them from the file");
  note(sighting::empty_counted_row, "skipped", "row", " with no key and no count");
  note(sighting::repeated_header, "skipped", "repeat", " of the header");
  note(sighting::tool_message, "skipped", "line",
       " in which the exporting tool wrote a message. If a message was an error, the export may be "
       "incomplete");
  note(sighting::totals_row, "read", "row",
       " labelled Total as data. If such a row is the sum of other rows, remove it");
  note(sighting::bad_row, "skipped", "malformed row",
       fmt::format(" ({}). To see the first error, run again without --skip-bad-rows",
                   counted(total(sighting::bad_line), "line")));
  return all;
}

row_sink::row_sink(record_format& format, std::string_view rows, key_batch& batch)
    : format_(&format), options_(&format.options_), rows_(rows), batch_(&batch) {}

row_sink::~row_sink() {
  for (std::size_t at = 0; at < sightings_.size(); ++at) {
    if (sightings_[at] > 0) format_->sightings_[at] += sightings_[at];
  }
}

void row_sink::add(std::string_view row, const row_fields& fields) {
  if (skips_as_message(row)) return;
  std::uint64_t records = 1;
  std::optional<std::uint64_t> bytes;
  key_view key;
  try {
    if (fields.count) records = parse_amount(*fields.count, "count");
    if (records == 0) return;
    if (fields.size) bytes = parse_amount(*fields.size, "size");
    key = key_of(fields);
    if (fields.partition && options_->places_below) {
      batch_->partitions.push_back(parse_partition(*fields.partition, *options_->places_below));
      const record_time time = read_record_time(fields.time);
      // Copying the whole struct would stall on the two stores that made it.
      batch_->timestamps.emplace_back().month_first = time.month_first;
      batch_->timestamps.back().day_first = time.day_first;
      if (std::max(time.month_first, time.day_first) == record_time::unreadable &&
          batch_->unread_time.empty())
        batch_->unread_time = fields.time;
    }
  } catch (const std::invalid_argument& failure) {
    reject(row, failure.what());
    return;
  }
  if (key.size() > max_key_size) refuse(row, oversized_key);
  if (records > max_input_total) refuse(row, too_large_a_total);
  if (options_->with_sizes) {
    const std::uint64_t each = key.size() + fields.value_size;
    if (bytes ? *bytes > max_input_total : each > max_input_total / records) {
      refuse(row, too_large_a_total);
    }
    batch_->bytes.push_back(bytes.value_or(each * records));
  }
  batch_->keys.push_back(key);
  if (fields.count) batch_->counts.push_back(records);
}

bool row_sink::skips_as_message(std::string_view row) {
  if (!is_tool_message(row)) [[likely]]
    return false;
  count(sighting::tool_message);
  return true;
}

void row_sink::add_blank_line() {
  count(sighting::blank_line);
  if (options_->blanks.value_or(blank_lines::skip) == blank_lines::skip) return;
  batch_->keys.push_back(options_->blanks == blank_lines::null ? key_view() : key_view(""));
  if (options_->with_sizes) batch_->bytes.push_back(0);
}

key_view row_sink::key_of(const row_fields& fields) {
  if (fields.state == key_state::text) return key_from_text(fields.key);
  if (fields.state == key_state::null) return {};
  const bool quoted = fields.state == key_state::quoted_blank;
  count(quoted ? sighting::quoted_blank_key : sighting::blank_key);
  const blank_keys usual = quoted ? blank_keys::empty : blank_keys::null;
  return options_->blank_key.value_or(usual) == blank_keys::null ? key_view() : key_view("");
}

key_view row_sink::key_from_text(std::string_view text) {
  const form_habits& habits = format_->habits_;
  if (const auto& null_text = options_->null_text) {
    if (text == *null_text && text != none_chosen) return {};
  } else if (habits.prints_null && text == "null") {
    count(sighting::assumed_null);
    return {};
  } else if (text.size() <= 4) {
    for (std::size_t at = 0; at < habits.doubted_spellings; ++at) {
      if (text == null_spellings[at]) ++sightings_[at];
    }
  }
  if (const auto& path = options_->key_member) {
    bytes_or_none member = key_member(text, *path);
    if (!member) {
      throw std::invalid_argument(fmt::format(
          "the key {} is not a JSON object with the member {}: correct it, or change --key-member",
          quoted_key(text), *path));
    }
    text = batch_->keep(*std::move(member)).text();
  }
  const key_type type = options_->type.value_or(key_type::string);
  if (type == key_type::string || text.empty()) {
    if (habits.may_be_edited) {
      if (!is_utf8(text)) count(sighting::not_utf8);
      if (text.starts_with(' ') || text.ends_with(' ')) count(sighting::padded_key);
    }
    return key_view(text);
  }
  try {
    return batch_->keep(serialize_key(text, type));
  } catch (const std::invalid_argument& failure) {
    if (std::ranges::find(null_spellings, text) == null_spellings.end()) throw;
    throw std::invalid_argument(
        fmt::format("{}, or give --null-text '{}' if it stands for null", failure.what(), text));
  }
}

void row_sink::reject(std::string_view row, std::string_view cause, const char* fault) {
  if (skips_as_message(row)) return;
  if (!options_->skip_bad_rows) {
    if (row.starts_with("```")) cause = "the line is a Markdown code fence: remove it";
    refuse(fault != nullptr ? std::string_view(fault, row.end()) : row,
           fmt::format("{}. To skip such rows, give --skip-bad-rows", cause));
  }
  count(sighting::bad_row);
  count(sighting::bad_line, count_newlines(row) + (row.ends_with('\n') ? 0 : 1));
}

void row_sink::refuse(std::string_view row, const std::string& cause) const {
  throw bad_row(count_newlines({rows_.begin(), row.begin()}), cause);
}

std::invalid_argument no_sizes(std::string_view what) {
  return std::invalid_argument(fmt::format(
      "{} has no record sizes, and --weight bytes needs them. Give an export that includes the "
      "values, such as the output of kcat -J, or give a table and --size-field",
      what));
}

}  // namespace keyway
