// Compiles a field condition against a Protobuf message, and tests it on parsed records.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "decode/decimal.hpp"
#include "decode/json_field.hpp"
#include "protobuf/proto_json.hpp"
#include "protobuf/wire_check.hpp"

namespace keyway {

// A probe mirrors the part of a schema that one condition concerns. It applies to one value.
struct proto_probe {
  struct step {
    const google::protobuf::FieldDescriptor* field;
    int index = -1;                       // It selects an item, and -1 selects any.
    std::optional<std::string> key = {};  // It selects a map's entry, and none selects any.
    std::unique_ptr<proto_probe> next = {};
  };

  std::vector<step> steps;
  // The value matches if it is printed as one of `texts`, or as `number`.
  std::vector<std::string> texts;
  std::optional<decimal> number;
  bool matches_unset = false;
  std::unique_ptr<embedded_field> embedded;  // It is set if the path goes on into JSON.

  [[nodiscard]] bool matches(const google::protobuf::Message& message,
                             proto_printer& printer) const;
  [[nodiscard]] bool matches(const proto_value& value, proto_printer& printer) const;
};

struct proto_condition {
  std::unique_ptr<proto_probe> probe;  // It is null if no record of this type can match.
  field_finding finding = field_finding::absent;
  // A record can match only if it holds one of these values, unless `must_parse` is set.
  std::vector<std::pair<const google::protobuf::FieldDescriptor*, wire_check::watched_value>>
      needs = {};
  bool must_parse = false;
  bool has_embedded = false;
};

// Throws std::invalid_argument if the path matches too many fields.
[[nodiscard]] proto_condition compile_condition(const google::protobuf::Descriptor& message,
                                                field_log& log, std::size_t condition);

// Returns the paths of the first fields, for use in an error message.
[[nodiscard]] std::vector<std::string> field_paths_of(const google::protobuf::Descriptor& message);

}  // namespace keyway
