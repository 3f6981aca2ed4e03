#include "commands/scan/record_filter.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/json_string.hpp"
#include "base/unicode.hpp"
#include "commands/scan/match_line.hpp"
#include "commands/scan/payloads.hpp"
#include "commands/scan/substring.hpp"

namespace keyway {
namespace {

bool has_header(const record_view& record, const header_condition& wanted) {
  bool is_present = false;
  record.for_each_header([&](std::string_view name, nullable_bytes value) {
    is_present =
        is_present ||
        (name == wanted.name &&
         (wanted.values.empty() || std::ranges::find(wanted.values, value) != wanted.values.end()));
  });
  return is_present;
}

std::shared_ptr<re2::RE2> compile_pattern(const std::string& pattern, bool is_for_bytes) {
  re2::RE2::Options options;
  if (is_for_bytes) options.set_encoding(re2::RE2::Options::EncodingLatin1);
  // A value has no lines: in Avro, a newline is the length 5.
  options.set_dot_nl(true);
  options.set_log_errors(false);
  options.set_never_capture(true);
  options.set_max_mem(2U << 20U);
  return std::make_shared<re2::RE2>(pattern, options);
}

void count_undecodable(piece& result, const record_view& record, std::string_view part,
                       std::string_view cause) {
  if (result.tally.undecodable++ > 0) return;
  result.tally.first_undecodable = {.partition = result.range.partition,
                                    .offset = record.offset,
                                    .cause = std::string(part) + ": " + std::string(cause)};
}

}  // namespace

record_filter::record_filter(const search& wanted)
    : wanted_(&wanted),
      keys_(std::make_shared<payload_decoder>(*wanted.key_format)),
      values_(std::make_shared<payload_decoder>(*wanted.value_format)) {
  for (const std::string& pattern : wanted.patterns) {
    const auto& for_text = text_patterns_.emplace_back(compile_pattern(pattern, false));
    if (!for_text->ok()) {
      throw std::invalid_argument("--regex: " + for_text->error() +
                                  "; write RE2's syntax, or use --contains for plain text");
    }
    const auto for_bytes = compile_pattern(pattern, true);
    byte_patterns_.push_back(for_bytes->ok() ? for_bytes : for_text);
  }
  for (const std::string& key : wanted.keys) {
    decoded_keys_.push_back(key);
    append_json_string(decoded_keys_.emplace_back(), key);
  }
}

bool record_filter::is_wanted_key(const payload& key) {
  if (std::ranges::find(wanted_->keys, key.bytes) != wanted_->keys.end()) return true;
  if (wanted_->shown_key_type.value_or(key_type::string) != key_type::string) return false;
  if (has_registry_prefix(key.bytes) && !*wanted_->met_encoded_key)
    *wanted_->met_encoded_key = true;
  decoded_.clear();
  return wanted_->key_format->has_schemas() &&
         keys_->append_decoded(decoded_, key) == payload_decoder::outcome::yes &&
         std::ranges::find(decoded_keys_, decoded_) != decoded_keys_.end();
}

bool record_filter::has_key_and_headers(const record_view& record) {
  if (!wanted_->keys.empty() && (!record.key || !is_wanted_key(key_payload(record)))) return false;
  return std::ranges::all_of(
      wanted_->headers, [&](const header_condition& header) { return has_header(record, header); });
}

bool record_filter::has_bytes(const record_view& record, piece& result) {
  if (wanted_->substrings.empty() && text_patterns_.empty()) return true;
  if (!record.value) return false;
  std::string_view value = *record.value;
  if (is_compressed_by_glue(value)) [[unlikely]] {
    const envelope opened = opener_->detect(value);
    if (opened.damage != nullptr) {
      count_undecodable(result, record, "its value", opened.damage);
      return false;
    }
    value = opened.body;
  }
  for (const std::string& part : wanted_->substrings) {
    if (!has_substring(value, part)) return false;
  }
  if (text_patterns_.empty()) return true;
  return std::ranges::all_of(
      is_utf8(value) ? text_patterns_ : byte_patterns_, [&](const auto& pattern) {
        return re2::RE2::PartialMatch({value.data(), value.size()}, *pattern);
      });
}

bool record_filter::has_fields(const record_view& record, piece& result) {
  const auto holds = [&](const payload_format& format, payload_decoder& decoder, bool is_null,
                         payload (*part_of)(const record_view&), const char* part) {
    if (format.conditions().empty()) return true;
    const auto outcome = is_null ? payload_decoder::outcome::no : decoder.matches(part_of(record));
    if (outcome == payload_decoder::outcome::undecodable)
      count_undecodable(result, record, part, decoder.failure());
    return outcome == payload_decoder::outcome::yes;
  };
  return holds(*wanted_->key_format, *keys_, !record.key, key_payload, "its key") &&
         holds(*wanted_->value_format, *values_, !record.value, value_payload, "its value");
}

void record_filter::operator()(std::span<const record_view> records, piece& result) {
  for (const record_view& record : records) {
    ++result.tally.read;
    if (record.timestamp < wanted_->times.from || record.timestamp >= wanted_->times.until)
      continue;
    if (!has_key_and_headers(record) || !has_bytes(record, result) || !has_fields(record, result))
      continue;
    ++result.tally.matched;
    if (wanted_->prints && !append_match_line(result.text, result.range.partition, record,
                                              wanted_->shown_key_type, *keys_, *values_)) {
      count_undecodable(result, record, "its value", values_->failure());
    }
    if (wanted_->wants_one) {
      result.range.end = record.offset + 1;
      return;
    }
  }
}

}  // namespace keyway
