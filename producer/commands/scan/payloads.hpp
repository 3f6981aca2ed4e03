// Joins a record's key or value with the header that names its schema.
#pragma once

#include "decode/envelope.hpp"
#include "kafka/direct/fetcher.hpp"

namespace keyway {

[[nodiscard]] inline payload with_schema_headers(const record_view& record,
                                                 const nullable_bytes& bytes,
                                                 std::string_view confluent_name,
                                                 std::string_view apicurio_name) {
  payload data(bytes.value_or(""));
  // A record with no headers has only their count.
  if (record.encoded_headers.size() <= 1) return data;
  record.for_each_header([&](std::string_view name, nullable_bytes value) {
    if (name == confluent_name) data.confluent_header = value;
    if (name == apicurio_name) data.apicurio_header = value;
  });
  return data;
}

[[nodiscard]] inline payload key_payload(const record_view& record) {
  return with_schema_headers(record, record.key, "__key_schema_id", "apicurio.key.globalId");
}

[[nodiscard]] inline payload value_payload(const record_view& record) {
  return with_schema_headers(record, record.value, "__value_schema_id", "apicurio.value.globalId");
}

}  // namespace keyway
