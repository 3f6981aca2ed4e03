#include "protobuf/built_in_files.hpp"

#include <fmt/core.h>
#include <google/protobuf/any.pb.h>
#include <google/protobuf/api.pb.h>
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/empty.pb.h>
#include <google/protobuf/field_mask.pb.h>
#include <google/protobuf/source_context.pb.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/type.pb.h>
#include <google/protobuf/wrappers.pb.h>

#include <algorithm>
#include <array>

#include "protobuf/proto_files.hpp"

namespace keyway {
namespace {

// The library has no descriptors of these. Only their fields' names, numbers and types are needed.
constexpr auto common_types = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"confluent/type/decimal.proto",
      "message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }"},
     {"confluent/type/variant.proto", "message Variant { bytes metadata = 1; bytes value = 2; }"},
     {"google/type/calendar_period.proto",
      "enum CalendarPeriod { CALENDAR_PERIOD_UNSPECIFIED = 0; DAY = 1; WEEK = 2; FORTNIGHT = 3; "
      "MONTH = 4; QUARTER = 5; HALF = 6; YEAR = 7; }"},
     {"google/type/color.proto",
      "import \"google/protobuf/wrappers.proto\"; message Color { float red = 1; float green = 2; "
      "float blue = 3; google.protobuf.FloatValue alpha = 4; }"},
     {"google/type/date.proto", "message Date { int32 year = 1; int32 month = 2; int32 day = 3; }"},
     {"google/type/datetime.proto",
      "import \"google/protobuf/duration.proto\"; message DateTime { int32 year = 1; int32 month = "
      "2; int32 day = 3; int32 hours = 4; int32 minutes = 5; int32 seconds = 6; int32 nanos = 7; "
      "oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; } } "
      "message TimeZone { string id = 1; string version = 2; }"},
     {"google/type/dayofweek.proto",
      "enum DayOfWeek { DAY_OF_WEEK_UNSPECIFIED = 0; MONDAY = 1; TUESDAY = 2; WEDNESDAY = 3; "
      "THURSDAY = 4; FRIDAY = 5; SATURDAY = 6; SUNDAY = 7; }"},
     {"google/type/decimal.proto", "message Decimal { string value = 1; }"},
     {"google/type/expr.proto",
      "message Expr { string expression = 1; string title = 2; string description = 3; string "
      "location = 4; }"},
     {"google/type/fraction.proto",
      "message Fraction { int64 numerator = 1; int64 denominator = 2; }"},
     {"google/type/interval.proto",
      "import \"google/protobuf/timestamp.proto\"; message Interval { google.protobuf.Timestamp "
      "start_time = 1; google.protobuf.Timestamp end_time = 2; }"},
     {"google/type/latlng.proto", "message LatLng { double latitude = 1; double longitude = 2; }"},
     {"google/type/localized_text.proto",
      "message LocalizedText { string text = 1; string language_code = 2; }"},
     {"google/type/money.proto",
      "message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }"},
     {"google/type/month.proto",
      "enum Month { MONTH_UNSPECIFIED = 0; JANUARY = 1; FEBRUARY = 2; MARCH = 3; APRIL = 4; MAY = "
      "5; JUNE = 6; JULY = 7; AUGUST = 8; SEPTEMBER = 9; OCTOBER = 10; NOVEMBER = 11; DECEMBER = "
      "12; }"},
     {"google/type/phone_number.proto",
      "message PhoneNumber { string extension = 3; oneof kind { string e164_number = 1; ShortCode "
      "short_code = 2; } message ShortCode { string region_code = 1; string number = 2; } }"},
     {"google/type/postal_address.proto",
      "message PostalAddress { int32 revision = 1; string region_code = 2; string language_code = "
      "3; string postal_code = 4; string sorting_code = 5; string administrative_area = 6; string "
      "locality = 7; string sublocality = 8; repeated string address_lines = 9; repeated string "
      "recipients = 10; string organization = 11; }"},
     {"google/type/quaternion.proto",
      "message Quaternion { double x = 1; double y = 2; double z = 3; double w = 4; }"},
     {"google/type/timeofday.proto",
      "message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; "
      "}"},
     {"confluent/types/decimal.proto", "import public \"confluent/type/decimal.proto\";"}});

}  // namespace

std::optional<pb::FileDescriptorProto> built_in_file(const std::string& name) {
  for (const pb::Descriptor* message :
       {pb::Any::descriptor(), pb::Api::descriptor(), pb::Duration::descriptor(),
        pb::Empty::descriptor(), pb::FieldMask::descriptor(), pb::FileDescriptorProto::descriptor(),
        pb::SourceContext::descriptor(), pb::Struct::descriptor(), pb::Timestamp::descriptor(),
        pb::Type::descriptor(), pb::BoolValue::descriptor()}) {
    if (message->file()->name() != name) continue;
    pb::FileDescriptorProto file;
    message->file()->CopyTo(&file);
    return file;
  }
  const auto* common =
      std::ranges::find(common_types, name, &std::pair<std::string_view, std::string_view>::first);
  if (common == common_types.end()) return std::nullopt;
  return parse_proto(name, fmt::format(R"(syntax = "proto3"; package {}.type; {})",
                                       name.substr(0, name.find('/')), common->second));
}

}  // namespace keyway
