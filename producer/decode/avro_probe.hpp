#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "decode/avro_schema.hpp"
#include "decode/field_condition.hpp"

namespace keyway {

// One condition, laid over the part of one schema that it concerns, with the value already encoded.
struct avro_probe {
  struct step {
    std::int64_t index = -1;          // of a field, a branch or an item; -1 for any
    std::optional<std::string> name;  // of a map's entry; none for any
    std::unique_ptr<avro_probe> next;
  };

  std::vector<step> steps;
  // At a plain value, which matches if it equals any of these. A null always does.
  std::optional<std::int64_t> integer;
  std::optional<double> real;
  std::vector<std::string> contents;
};

struct compiled_condition {
  field_finding finding = field_finding::absent;
  std::unique_ptr<avro_probe> probe;  // null if no record of this schema can match
};

[[nodiscard]] compiled_condition compile_condition(const avro_schema& schema,
                                                   const field_condition& wanted);

}  // namespace keyway
