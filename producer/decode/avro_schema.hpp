// Parses Avro schemas, following version 1.12 of the specification. Avro's C library is not used,
// because it drops logical types and allocates whatever length a record declares.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "decode/record_schema.hpp"

namespace keyway {

enum class avro_type : std::uint8_t {
  null,
  boolean,
  int32,
  int64,
  float32,
  float64,
  bytes,
  string,
  record,
  enumeration,
  array,
  map,
  fixed,
  choice  // This is Avro's union.
};

enum class logical_type : std::uint8_t {
  none,
  decimal,
  uuid,
  date,
  time,
  timestamp,
  local_timestamp
};

struct avro_node {
  avro_type type = avro_type::null;
  logical_type logical = logical_type::none;
  std::int64_t size = 0;                   // Only a fixed has a size.
  std::int64_t scale = 0;                  // Only a decimal has a scale.
  std::int64_t unit = 0;                   // A time has this many ticks in a second.
  std::vector<const avro_node*> children;  // They are fields, branches, or the type of the items.
  std::vector<std::string> names;          // They name the fields or the symbols.
};

class avro_schema final : public record_schema {
 public:
  // The last text is the schema, and the others define names that it uses. Throws
  // std::invalid_argument with the cause.
  explicit avro_schema(const std::vector<std::string>& texts);

  [[nodiscard]] std::unique_ptr<record_reader> reader(field_log& log) const override;
  [[nodiscard]] bool rules_out_prefixes() const noexcept override { return false; }

  [[nodiscard]] const avro_node& root() const noexcept { return *root_; }
  // Returns the paths of the first fields, for use in an error message.
  [[nodiscard]] std::vector<std::string> field_paths() const;

 private:
  std::deque<avro_node> nodes_;
  const avro_node* root_ = nullptr;
};

}  // namespace keyway
