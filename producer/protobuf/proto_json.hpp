// Prints a parsed Protobuf message as JSON, in the forms that a condition accepts.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "options/iso_time.hpp"

namespace keyway {

// People write these messages in their own way, and not as their fields.
enum class well_known : std::uint8_t {
  none,
  wrapper,
  timestamp,
  duration,
  field_mask,
  any,
  free_form,
  decimal,
  decimal_text,
  date,
  time_of_day
};

[[nodiscard]] well_known well_known_kind(const google::protobuf::Descriptor& message);

// Writes a time with as many places as Protobuf's own JSON has. Returns none outside the years 0 to
// 9999.
[[nodiscard]] std::optional<std::string> proto_timestamp_text(moment time);
[[nodiscard]] std::optional<std::string> proto_time_of_day_text(moment time);

// This is one value of a message's field. `index` is -1 unless the field is repeated.
struct proto_value {
  const google::protobuf::Message* message;
  const google::protobuf::FieldDescriptor* field;
  int index = -1;

  [[nodiscard]] const google::protobuf::Message& as_message() const;
  [[nodiscard]] std::string as_string() const;
};

class proto_printer {
 public:
  // Parses what an Any holds. Returns null if the type is unknown, or the bytes are damaged.
  using unpacker = std::function<std::unique_ptr<google::protobuf::Message>(
      const std::string& type, const std::string& bytes)>;

  explicit proto_printer(unpacker unpack) : unpack_(std::move(unpack)) {}

  void append_message(std::string& json, const google::protobuf::Message& message);
  void append_value(std::string& json, const proto_value& value);

  // Returns a map's values by the text of their keys. Of two equal keys, the last wins.
  [[nodiscard]] std::map<std::string, proto_value> entries_of(const proto_value& map);

 private:
  void append_field(std::string& json, const proto_value& whole);
  void append_members(std::string& json, const google::protobuf::Message& message);
  void append_any(std::string& json, const google::protobuf::Message& any);
  void append_free_form(std::string& json, const google::protobuf::Message& message);

  unpacker unpack_;
  int open_anys_ = 0;
};

}  // namespace keyway
