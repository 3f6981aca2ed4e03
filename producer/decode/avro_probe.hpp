// Compiles a field condition against an Avro schema, so that records need no decoding.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "decode/avro_schema.hpp"
#include "decode/json_field.hpp"

namespace keyway {

// A probe mirrors the part of a schema that one condition concerns. It holds the condition's value
// already encoded.
struct avro_probe {
  struct step {
    std::int64_t index = -1;          // It selects a field, a branch or an item; -1 selects any.
    std::optional<std::string> name;  // It selects a map's entry; none selects any.
    std::unique_ptr<avro_probe> next;
  };

  std::vector<step> steps;
  // A plain value matches if it equals any of these. A null that has a probe always matches.
  std::optional<std::int64_t> integer;
  std::optional<double> real;
  std::vector<std::string> contents;
  std::unique_ptr<embedded_field> embedded;  // It is set if the path goes on into a string.
};

struct compiled_condition {
  std::unique_ptr<avro_probe> probe;  // It is null if no record of this schema can match.
  bool has_embedded = false;
};

// Also tells the log whether the schema has the condition's field.
[[nodiscard]] compiled_condition compile_condition(const avro_schema& schema, field_log& log,
                                                   std::size_t condition);

}  // namespace keyway
