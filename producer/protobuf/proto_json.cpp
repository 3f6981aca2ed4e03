#include "protobuf/proto_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/calendar.hpp"
#include "base/encoding.hpp"
#include "base/json_string.hpp"
#include "decode/decimal.hpp"
#include "protobuf/proto_files.hpp"

namespace keyway {
namespace {

constexpr std::int64_t nanos_a_second = 1'000'000'000;

// `One` and `Item` are the reflection's getters for a singular and for a repeated field.
template <auto One, auto Item>
decltype(auto) reflected(const proto_value& value) {
  const pb::Reflection& reflection = *value.message->GetReflection();
  return value.index < 0 ? (reflection.*One)(*value.message, value.field)
                         : (reflection.*Item)(*value.message, value.field, value.index);
}

proto_value field_at(const pb::Message& message, int position) {
  return {.message = &message, .field = message.GetDescriptor()->field(position)};
}

std::int64_t signed_of(const proto_value& value) {
  using reflection = pb::Reflection;
  return value.field->cpp_type() == pb::FieldDescriptor::CPPTYPE_INT32
             ? reflected<&reflection::GetInt32, &reflection::GetRepeatedInt32>(value)
             : reflected<&reflection::GetInt64, &reflection::GetRepeatedInt64>(value);
}

int size_of(const proto_value& whole) {
  return whole.message->GetReflection()->FieldSize(*whole.message, whole.field);
}

std::string fraction_text(std::int64_t nanos) {
  std::string text = fmt::format(".{:09}", nanos);
  while (text.size() > 4 && text.ends_with("000")) text.resize(text.size() - 3);
  return nanos == 0 ? "" : text;
}

std::optional<std::string> duration_json_text(std::int64_t seconds, std::int64_t nanos) {
  const bool is_negative = seconds < 0 || nanos < 0;
  if (seconds == INT64_MIN || std::abs(nanos) >= nanos_a_second ||
      (is_negative && (seconds > 0 || nanos > 0)))
    return std::nullopt;
  return fmt::format("{}{}{}s", is_negative ? "-" : "", std::abs(seconds),
                     fraction_text(std::abs(nanos)));
}

// Returns none for a value that is out of range, which is then printed as its fields.
std::optional<std::string> well_known_text(const pb::Message& message, well_known kind) {
  const auto number = [&](int position) { return signed_of(field_at(message, position)); };
  switch (kind) {
    case well_known::timestamp:
      return proto_timestamp_text({.seconds = number(0), .nanoseconds = number(1)});
    case well_known::duration:
      return duration_json_text(number(0), number(1));
    case well_known::time_of_day:
      return proto_time_of_day_text(
          {.seconds = (3600 * number(0)) + (60 * number(1)) + number(2), .nanoseconds = number(3)});
    case well_known::date:
      return fmt::format("{:04}-{:02}-{:02}", number(0), number(1), number(2));
    case well_known::decimal: {
      const std::string unscaled = field_at(message, 0).as_string();
      if (number(2) < 0 || number(2) > max_decimal_digits) return std::nullopt;
      return decimal_text(unscaled.empty() ? std::string(1, '\0') : unscaled, number(2));
    }
    case well_known::decimal_text:
      return field_at(message, 0).as_string();
    case well_known::field_mask: {
      std::vector<std::string> paths;
      proto_value path = field_at(message, 0);
      for (path.index = 0; path.index < size_of(path); ++path.index)
        paths.push_back(path.as_string());
      return fmt::format("{}", fmt::join(paths, ","));
    }
    default:
      return std::nullopt;
  }
}

void append_separator(std::string& json) {
  if (json.back() != '{' && json.back() != '[') json += ',';
}

void append_name(std::string& json, std::string_view name) {
  append_separator(json);
  append_json_string(json, name);
  json += ':';
}

}  // namespace

well_known well_known_kind(const pb::Descriptor& message) {
  // Only these files are sure to be the built-in ones.
  constexpr auto by_file = std::to_array<std::pair<std::string_view, well_known>>(
      {{"google/protobuf/wrappers.proto", well_known::wrapper},
       {"google/protobuf/timestamp.proto", well_known::timestamp},
       {"google/protobuf/duration.proto", well_known::duration},
       {"google/protobuf/field_mask.proto", well_known::field_mask},
       {"google/protobuf/any.proto", well_known::any},
       {"google/protobuf/struct.proto", well_known::free_form},
       {"confluent/type/decimal.proto", well_known::decimal},
       {"google/type/decimal.proto", well_known::decimal_text},
       {"google/type/date.proto", well_known::date},
       {"google/type/timeofday.proto", well_known::time_of_day}});
  const auto* match = std::ranges::find(by_file, message.file()->name(),
                                        &std::pair<std::string_view, well_known>::first);
  return match == by_file.end() || message.containing_type() != nullptr ? well_known::none
                                                                        : match->second;
}

std::optional<std::string> proto_time_of_day_text(moment time) {
  if (time.seconds < 0 || time.seconds >= seconds_a_day || time.nanoseconds < 0 ||
      time.nanoseconds >= nanos_a_second)
    return std::nullopt;
  return fmt::format("{:02}:{:02}:{:02}{}", time.seconds / 3600, time.seconds / 60 % 60,
                     time.seconds % 60, fraction_text(time.nanoseconds));
}

std::optional<std::string> proto_timestamp_text(moment time) {
  const std::int64_t rest = time.seconds % seconds_a_day;
  const auto date = date_text((time.seconds / seconds_a_day) - (rest < 0 ? 1 : 0));
  const auto clock = proto_time_of_day_text(
      {.seconds = rest < 0 ? rest + seconds_a_day : rest, .nanoseconds = time.nanoseconds});
  return date && clock ? std::optional(fmt::format("{}T{}Z", *date, *clock)) : std::nullopt;
}

const pb::Message& proto_value::as_message() const {
  const pb::Reflection& reflection = *message->GetReflection();
  return index < 0 ? reflection.GetMessage(*message, field)
                   : reflection.GetRepeatedMessage(*message, field, index);
}

std::string proto_value::as_string() const {
  return reflected<&pb::Reflection::GetString, &pb::Reflection::GetRepeatedString>(*this);
}

void proto_printer::append_value(std::string& json, const proto_value& value) {
  using reflection = pb::Reflection;
  switch (value.field->cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_MESSAGE:
      append_message(json, value.as_message());
      return;
    case pb::FieldDescriptor::CPPTYPE_STRING:
      append_json_string(json, value.field->type() == pb::FieldDescriptor::TYPE_BYTES
                                   ? to_hex(value.as_string())
                                   : value.as_string());
      return;
    case pb::FieldDescriptor::CPPTYPE_ENUM: {
      const int number =
          reflected<&reflection::GetEnumValue, &reflection::GetRepeatedEnumValue>(value);
      const pb::EnumValueDescriptor* symbol = value.field->enum_type()->FindValueByNumber(number);
      json += symbol == nullptr ? std::to_string(number) : '"' + symbol->name() + '"';
      return;
    }
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      json +=
          reflected<&reflection::GetBool, &reflection::GetRepeatedBool>(value) ? "true" : "false";
      return;
    case pb::FieldDescriptor::CPPTYPE_FLOAT:
      json +=
          real_json(reflected<&reflection::GetFloat, &reflection::GetRepeatedFloat>(value), true);
      return;
    case pb::FieldDescriptor::CPPTYPE_DOUBLE:
      json += real_json(reflected<&reflection::GetDouble, &reflection::GetRepeatedDouble>(value),
                        false);
      return;
    case pb::FieldDescriptor::CPPTYPE_UINT32:
      json +=
          std::to_string(reflected<&reflection::GetUInt32, &reflection::GetRepeatedUInt32>(value));
      return;
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      json +=
          std::to_string(reflected<&reflection::GetUInt64, &reflection::GetRepeatedUInt64>(value));
      return;
    default:
      json += std::to_string(signed_of(value));
  }
}

std::map<std::string, proto_value> proto_printer::entries_of(const proto_value& map) {
  std::map<std::string, proto_value> entries;
  proto_value entry = map;
  for (entry.index = 0; entry.index < size_of(map); ++entry.index) {
    const proto_value key = field_at(entry.as_message(), 0);
    std::string text;
    if (key.field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) {
      text = key.as_string();
    } else {
      append_value(text, key);
    }
    entries.insert_or_assign(text, field_at(entry.as_message(), 1));
  }
  return entries;
}

void proto_printer::append_field(std::string& json, const proto_value& whole) {
  if (whole.field->is_map()) {
    json += '{';
    for (const auto& [key, value] : entries_of(whole)) {
      append_name(json, key);
      append_value(json, value);
    }
    json += '}';
  } else if (whole.field->is_repeated()) {
    json += '[';
    proto_value item = whole;
    for (item.index = 0; item.index < size_of(whole); ++item.index) {
      append_separator(json);
      append_value(json, item);
    }
    json += ']';
  } else {
    append_value(json, whole);
  }
}

void proto_printer::append_members(std::string& json, const pb::Message& message) {
  for (int at = 0; at < message.GetDescriptor()->field_count(); ++at) {
    const proto_value whole = field_at(message, at);
    if (whole.field->has_presence() && !message.GetReflection()->HasField(message, whole.field))
      continue;
    append_name(json, whole.field->name());
    append_field(json, whole);
  }
}

void proto_printer::append_any(std::string& json, const pb::Message& any) {
  constexpr int most_open = 8;
  const std::string url = field_at(any, 0).as_string();
  const auto inner = open_anys_ < most_open
                         ? unpack_(url.substr(url.rfind('/') + 1), field_at(any, 1).as_string())
                         : nullptr;
  append_json_string(json += R"({"@type":)", url);
  ++open_anys_;
  if (!inner) {
    append_value(json += R"(,"value":)", field_at(any, 1));
  } else if (well_known_kind(*inner->GetDescriptor()) != well_known::none) {
    append_message(json += R"(,"value":)", *inner);
  } else {
    append_members(json, *inner);
  }
  --open_anys_;
  json += '}';
}

// A Struct and a ListValue have one field, and a Value has one of several.
void proto_printer::append_free_form(std::string& json, const pb::Message& message) {
  const pb::Descriptor& type = *message.GetDescriptor();
  const pb::FieldDescriptor* field =
      type.oneof_decl_count() == 0
          ? type.field(0)
          : message.GetReflection()->GetOneofFieldDescriptor(message, type.oneof_decl(0));
  if (field == nullptr || field->cpp_type() == pb::FieldDescriptor::CPPTYPE_ENUM) {
    json += "null";
  } else {
    append_field(json, {.message = &message, .field = field});
  }
}

void proto_printer::append_message(std::string& json, const pb::Message& message) {
  const well_known kind = well_known_kind(*message.GetDescriptor());
  if (kind == well_known::wrapper) {
    append_value(json, field_at(message, 0));
  } else if (kind == well_known::any) {
    append_any(json, message);
  } else if (kind == well_known::free_form) {
    append_free_form(json, message);
  } else if (const auto text = well_known_text(message, kind)) {
    append_json_string(json, *text);
  } else {
    append_members(json += '{', message);
    json += '}';
  }
}

}  // namespace keyway
