#include "scan/record_filter.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "scan/match_line.hpp"
#include "scan/substring.hpp"

namespace keyway {
namespace {

bool has_header(const record_view& record, const header_condition& wanted) {
  bool found = false;
  record.for_each_header([&](std::string_view name, nullable_bytes value) {
    found = found || (name == wanted.name && (!wanted.value || value == wanted.value));
  });
  return found;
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
  re2::RE2::Options options;
  options.set_log_errors(false);
  options.set_never_capture(true);
  options.set_max_mem(4U << 20U);
  for (const std::string& pattern : wanted.patterns) {
    const auto& made = patterns_.emplace_back(std::make_shared<re2::RE2>(pattern, options));
    if (!made->ok()) {
      throw std::invalid_argument("--regex: " + made->error() +
                                  "; write RE2's syntax, or use --contains for plain text");
    }
  }
}

bool record_filter::has_bytes(const record_view& record) const {
  const std::vector<std::string>& keys = wanted_->keys;
  if (!keys.empty() && (!record.key || std::ranges::find(keys, *record.key) == keys.end()))
    return false;
  for (const header_condition& header : wanted_->headers) {
    if (!has_header(record, header)) return false;
  }
  if (!record.value) return wanted_->substrings.empty() && patterns_.empty();
  const std::string_view value = *record.value;
  for (const std::string& part : wanted_->substrings) {
    if (!has_substring(value, part)) return false;
  }
  return std::ranges::all_of(patterns_, [&](const auto& pattern) {
    return re2::RE2::PartialMatch({value.data(), value.size()}, *pattern);
  });
}

bool record_filter::has_fields(const record_view& record, piece& result) {
  const auto holds = [&](const payload_format& format, payload_decoder& decoder,
                         const nullable_bytes& bytes, const char* part) {
    if (format.conditions().empty()) return true;
    const auto outcome = bytes ? decoder.matches(*bytes) : payload_decoder::outcome::no;
    if (outcome == payload_decoder::outcome::undecodable)
      count_undecodable(result, record, part, decoder.failure());
    return outcome == payload_decoder::outcome::yes;
  };
  return holds(*wanted_->key_format, *keys_, record.key, "its key") &&
         holds(*wanted_->value_format, *values_, record.value, "its value");
}

void record_filter::operator()(std::span<const record_view> records, piece& result) {
  for (const record_view& record : records) {
    ++result.tally.read;
    if (!has_bytes(record) || !has_fields(record, result)) continue;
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
