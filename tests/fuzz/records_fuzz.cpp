// Takes its input as a batch's records behind a good checksum, as a value, and as a schema.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "decode/avro_schema.hpp"
#include "decode/payload_decoder.hpp"
#include "kafka/direct/batch_reader.hpp"
#include "kafka/direct/crc32c.hpp"
#include "kafka/direct/wire.hpp"
#include "protobuf/proto_schema.hpp"

namespace keyway::records_fuzz {

constexpr const char* schema = R"({"type": "record", "name": "R", "fields": [{"name": "v", "type": [
    "null", "R", "float", "double", "boolean", "string",
    {"type": "enum", "name": "E", "symbols": ["A"]},
    {"type": "bytes", "logicalType": "decimal", "scale": 2},
    {"type": "fixed", "name": "U", "size": 16, "logicalType": "uuid"},
    {"type": "int", "logicalType": "date"}, {"type": "long", "logicalType": "timestamp-nanos"},
    {"type": "array", "items": "R"}, {"type": "map", "values": ["null", "R"]}]}]})";

constexpr const char* proto = R"(syntax = "proto3";
    import "confluent/type/decimal.proto"; import "google/type/timeofday.proto";
    import "google/protobuf/any.proto"; import "google/protobuf/duration.proto";
    import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
    message R { enum E { A = 0; }
      map<string, R> v = 1; repeated sint64 n = 2; string s = 3; E e = 4; repeated double d = 5;
      oneof o { bytes b = 6; R r = 7; } google.protobuf.Any any = 8; google.protobuf.Value free = 9;
      google.protobuf.Timestamp at = 10; google.protobuf.Duration took = 11;
      confluent.type.Decimal amount = 12; google.type.TimeOfDay time = 13; })";

std::shared_ptr<const record_schema> proto_schema_of(const std::string& text) {
  return proto_schema_from_text(text, [](const std::string&) { return std::nullopt; }, "");
}

// A record that matches must print. Only the library finds some rare damage, such as a tag that
// is padded to six bytes, so a record that was passed over may still fail to print.
void read_as_protobuf(payload_decoder& decoder, const payload& data) {
  std::string json;
  const bool is_printed = decoder.append_decoded(json, data) == payload_decoder::outcome::yes;
  const payload_decoder::outcome matched = decoder.matches(data);
  if (matched ==
      (is_printed ? payload_decoder::outcome::undecodable : payload_decoder::outcome::yes))
    std::abort();
  if (is_printed && !nlohmann::json::accept(json)) std::abort();
}

void read_as_protobuf(std::string_view bytes) {
  static payload_format format({.file = proto_schema_of(proto), .file_framing = {}, .registry = {}},
                               {{"*.n", "1"}, {"v.*.s", "a"}});
  static payload_decoder decoder(format);
  payload data(bytes.substr(bytes.size() / 2));
  data.confluent_header = bytes.substr(0, bytes.size() / 2);
  read_as_protobuf(decoder, bytes);
  read_as_protobuf(decoder, data);
  try {
    const auto from_set = proto_schema_from_set(std::string(bytes), "");
    payload_format own({.file = from_set ? from_set : proto_schema_of(std::string(bytes)),
                        .file_framing = {},
                        .registry = {}},
                       {{"*.a", "1"}});
    payload_decoder of_own(own);
    read_as_protobuf(of_own, "\x0a\x02\x08\x01\x10\x01");
  } catch (const std::invalid_argument&) {
    return;
  }
}

void read_as_batch(std::string_view bytes) {
  if (bytes.size() < 2) return;
  request_body checked;
  checked.put(static_cast<std::int16_t>(bytes[0])).put(std::int32_t{9});
  checked.put_raw(std::string(30, '\0')).put(std::int32_t{bytes[1]}).put_raw(bytes.substr(2));
  request_body body;
  body.put(std::int32_t{0}).put(std::int8_t{2}).put(crc32c(checked.bytes()));
  request_body batch;
  batch.put(std::int64_t{0}).put_bytes(body.put_raw(checked.bytes()).bytes());
  static batch_reader reader;
  try {
    reader.read(batch.bytes(), 0, {}, [](std::span<const record_view> records, std::int64_t next) {
      for (const record_view& record : records) {
        if (record.offset >= next) std::abort();
        record.for_each_header([](std::string_view, nullable_bytes) {});
      }
      return true;
    });
  } catch (const fetch_failure& failure) {
    if (failure.next_offset <= 0) std::abort();
  }
}

void read_as_value(const std::string& schema_text, std::string_view bytes) {
  payload_format format({.file = std::make_shared<avro_schema>(std::vector{schema_text}),
                         .file_framing = framing::bare,
                         .registry = {}},
                        {{"v.*.v", "1"}});
  payload_decoder decoder(format);
  std::string json;
  const bool is_printed = decoder.append_decoded(json, bytes) == payload_decoder::outcome::yes;
  if (is_printed == (decoder.matches(bytes) == payload_decoder::outcome::undecodable)) std::abort();
  if (is_printed && !nlohmann::json::accept(json)) std::abort();
}

}  // namespace keyway::records_fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace keyway::records_fuzz;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  read_as_batch(bytes);
  read_as_value(schema, bytes);
  read_as_protobuf(bytes);
  keyway::payload_format as_json({}, {{"key.*", "1"}});
  static_cast<void>(keyway::payload_decoder(as_json).matches(bytes));
  try {
    read_as_value(std::string(bytes), "\2\2\2");
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
