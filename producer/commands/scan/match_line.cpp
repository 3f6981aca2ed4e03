#include "commands/scan/match_line.hpp"

#include <fmt/format.h>

#include "base/json_string.hpp"
#include "commands/scan/payloads.hpp"
#include "decode/decoded_key.hpp"

namespace keyway {
namespace {

void append_hex_field(std::string& text, const char* name, std::string_view bytes) {
  text.append(",\"").append(name).append("_hex\":\"").append(to_hex(bytes)) += '"';
}

void append_bytes(std::string& text, const char* name, const nullable_bytes& bytes) {
  if (!bytes) {
    text += "null";
  } else if (!append_json_string(text, *bytes)) {
    append_hex_field(text, name, *bytes);
  }
}

// A compressed value is shown decompressed, and its exact bytes follow.
void append_value_bytes(std::string& text, const nullable_bytes& value) {
  if (!value || !is_compressed_by_glue(*value)) {
    append_bytes(text, "value", value);
    return;
  }
  envelope_opener opener;
  append_json_string(text, opener.detect(*value).body);
  append_hex_field(text, "value", *value);
}

void append_headers(std::string& text, const record_view& record) {
  bool is_first = true;
  record.for_each_header([&](std::string_view name, nullable_bytes value) {
    text += is_first ? R"(,"headers":[{"name":)" : R"(,{"name":)";
    is_first = false;
    append_bytes(text, "name", name);
    append_bytes(text += R"(,"value":)", "value", value);
    text += '}';
  });
  if (!is_first) text += ']';
}

}  // namespace

bool append_match_line(std::string& text, std::int32_t partition, const record_view& record,
                       std::optional<key_type> shown_key_type, payload_decoder& keys,
                       payload_decoder& values) {
  const auto append_number = [&](std::string_view before, std::int64_t number) {
    const fmt::format_int digits(number);
    text.append(before).append(digits.data(), digits.size());
  };
  append_number(R"({"partition":)", partition);
  append_number(R"(,"offset":)", record.offset);
  append_number(R"(,"timestamp":)", record.timestamp);
  text += R"(,"key":)";
  if (record.key && append_decoded_key(text, key_payload(record), shown_key_type, keys)) {
    append_hex_field(text, "key", *record.key);
  } else {
    append_bytes(text, "key", record.key);
  }
  text += R"(,"value":)";
  const auto decoded = record.value ? values.append_decoded(text, value_payload(record))
                                    : payload_decoder::outcome::no;
  if (decoded != payload_decoder::outcome::yes) append_value_bytes(text, record.value);
  append_headers(text, record);
  text += "}\n";
  return decoded != payload_decoder::outcome::undecodable;
}

}  // namespace keyway
