// Defines what a scan needs from a schema, whether it is Avro or Protobuf.
#pragma once

#include <memory>
#include <string>

#include "decode/envelope.hpp"
#include "decode/field_log.hpp"

namespace keyway {

// Each function returns why the record cannot be decoded, or null. Each thread needs its own
// reader.
class record_reader {
 public:
  record_reader() = default;
  record_reader(const record_reader&) = delete;
  record_reader& operator=(const record_reader&) = delete;
  virtual ~record_reader() = default;

  [[nodiscard]] virtual const char* check(const envelope& record) = 0;
  [[nodiscard]] virtual const char* test(const envelope& record, bool& all_hold) = 0;
  // After a failure, `json` may end in a part of the record.
  [[nodiscard]] virtual const char* append_json(std::string& json, const envelope& record) = 0;
};

// Threads: any, concurrently.
class record_schema {
 public:
  record_schema() = default;
  record_schema(const record_schema&) = delete;
  record_schema& operator=(const record_schema&) = delete;
  virtual ~record_schema() = default;

  // Compiles the log's conditions, and tells the log whether the schema has their fields. The
  // schema and the log must outlive the reader.
  [[nodiscard]] virtual std::unique_ptr<record_reader> reader(field_log& log) const = 0;

  // Returns true if no record of this schema can start as a registry's prefix does.
  [[nodiscard]] virtual bool rules_out_prefixes() const noexcept = 0;
};

}  // namespace keyway
