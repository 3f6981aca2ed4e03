// Avro's schemas, by its specification 1.12. Its C library drops logical types, and allocates
// whatever length a record declares, so it is not used.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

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
  choice  // a union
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
  std::int64_t size = 0;                   // of a fixed
  std::int64_t scale = 0;                  // of a decimal
  std::int64_t unit = 0;                   // of a time: its ticks in a second
  std::vector<const avro_node*> children;  // fields, branches, or the one type of the items
  std::vector<std::string> names;          // of fields or symbols
};

class avro_schema {
 public:
  // The last text is the schema, and the others define names that it uses. Throws
  // std::invalid_argument with the cause.
  explicit avro_schema(const std::vector<std::string>& texts);
  avro_schema(const avro_schema&) = delete;
  avro_schema& operator=(const avro_schema&) = delete;

  [[nodiscard]] const avro_node& root() const noexcept { return *root_; }
  // Its fields as paths, as far as a message can use them.
  [[nodiscard]] std::vector<std::string> field_paths() const;

 private:
  std::deque<avro_node> nodes_;
  const avro_node* root_ = nullptr;
};

}  // namespace keyway
