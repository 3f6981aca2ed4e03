#include "protobuf/wire_check.hpp"

#include <google/protobuf/wire_format_lite.h>

#include "base/unicode.hpp"

namespace keyway {
namespace {

using wire_format = google::protobuf::internal::WireFormatLite;
using rule_kind = wire_check::field_rule::kind;

constexpr std::uint64_t most_low_numbers = 256;
constexpr int most_message_levels = 64;
constexpr const char* too_large_in_memory = "it would take over 32 MiB when parsed";

rule_kind kind_of(const google::protobuf::FieldDescriptor& field) {
  using google::protobuf::FieldDescriptor;
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) return rule_kind::message;
  if (field.cpp_type() != FieldDescriptor::CPPTYPE_STRING) return rule_kind::scalar;
  const bool must_be_utf8 =
      field.type() == FieldDescriptor::TYPE_STRING &&
      field.file()->syntax() == google::protobuf::FileDescriptor::SYNTAX_PROTO3;
  return must_be_utf8 ? rule_kind::text : rule_kind::bytes;
}

const wire_check::field_rule unknown_field_rule;
const wire_check::layout unknown_group_layout;

}  // namespace

const wire_check::field_rule* wire_check::layout::rule_of(std::uint64_t number) const noexcept {
  if (number < by_low_number.size()) [[likely]]
    return &by_low_number[number];
  const auto match = by_high_number.find(number);
  return match == by_high_number.end() ? &unknown_field_rule : &match->second;
}

wire_check::field_rule& wire_check::rule_for(const google::protobuf::FieldDescriptor& field) {
  layout& message = layouts_[field.containing_type()];
  const auto number = static_cast<std::uint64_t>(field.number());
  if (number >= most_low_numbers) return message.by_high_number[number];
  if (number >= message.by_low_number.size()) message.by_low_number.resize(number + 1);
  return message.by_low_number[number];
}

const wire_check::layout& wire_check::layout_of(const google::protobuf::Descriptor& message) {
  for (std::vector waiting{&message}; !waiting.empty();) {
    const google::protobuf::Descriptor& next = *waiting.back();
    waiting.pop_back();
    if (layouts_[&next].size_in_memory > 0) continue;
    layouts_[&next].size_in_memory = 64 + (32 * std::int64_t{next.field_count()});
    for (int at = 0; at < next.field_count(); ++at) {
      const google::protobuf::FieldDescriptor& field = *next.field(at);
      field_rule& rule = rule_for(field);
      rule.type = kind_of(field);
      rule.wire_type =
          wire_format::WireTypeForFieldType(static_cast<wire_format::FieldType>(field.type()));
      rule.is_packable = field.is_packable();
      if (rule.type != rule_kind::message) continue;
      rule.child = &layouts_[field.message_type()];
      waiting.push_back(field.message_type());
    }
  }
  return layouts_[&message];
}

void wire_check::watch(const google::protobuf::FieldDescriptor& field, watched_value value) {
  rule_for(field).watched.push_back(std::move(value));
}

void wire_check::start_record() noexcept {
  sightings_ = 0;
  memory_left_ = std::int64_t{32} << 20U;
}

const char* wire_check::walk(const layout& message, std::string_view bytes) noexcept {
  cursor input(bytes);
  walk_fields(message, input, 0, 0);
  return input.failure();
}

inline void wire_check::walk_scalar(const field_rule& rule, std::uint64_t wire_type,
                                    cursor& input) noexcept {
  if (wire_type != wire_format::WIRETYPE_VARINT) {
    input.skip(wire_type == wire_format::WIRETYPE_FIXED32 ? 4 : 8);
    return;
  }
  const auto low_bits = static_cast<std::uint32_t>(input.varint());
  for (const watched_value& each : rule.watched)
    sightings_ |= each.low_bits == low_bits ? each.bit : 0;
}

inline void wire_check::walk_delimited(const field_rule& rule, cursor& input, int depth) noexcept {
  const std::string_view bytes = input.bytes(static_cast<std::int64_t>(input.varint()));
  cursor inner(bytes);
  if (rule.type == rule_kind::message) {
    walk_fields(*rule.child, inner, depth + 1, 0);
  } else if (rule.type == rule_kind::scalar) {
    while (inner.left() > 0) walk_scalar(rule, rule.wire_type, inner);
    memory_left_ -= 8 * std::ssize(bytes);
  } else {
    if (rule.type == rule_kind::text && !is_utf8(bytes)) inner.fail("a string is not UTF-8");
    for (const watched_value& each : rule.watched) sightings_ |= each.bytes == bytes ? each.bit : 0;
  }
  if (inner.has_failed()) input.fail(inner.failure());
}

// `group` is the number of the group that these fields are in, or 0.
void wire_check::walk_fields(const layout& message, cursor& input, int depth,
                             std::uint64_t group) noexcept {
  constexpr std::int64_t field_in_memory = 48;
  if (depth > most_message_levels) input.fail("it is nested more than 64 levels deep");
  memory_left_ -= message.size_in_memory;
  while (input.left() > 0) {
    memory_left_ -= field_in_memory;
    const std::uint64_t tag = input.varint();
    const std::uint64_t number = tag >> 3U;
    const std::uint64_t wire_type = tag & 7U;
    const field_rule& rule = *message.rule_of(number);
    const bool is_delimited = wire_type == wire_format::WIRETYPE_LENGTH_DELIMITED;
    if (wire_type == wire_format::WIRETYPE_END_GROUP && number == group && group != 0) return;
    if (number == 0 || tag > UINT32_MAX || wire_type == wire_format::WIRETYPE_END_GROUP ||
        wire_type > wire_format::WIRETYPE_FIXED32) {
      input.fail("a field's tag is not valid Protobuf");
    } else if (wire_type != rule.wire_type && rule.type != rule_kind::unknown &&
               !(is_delimited && rule.is_packable)) {
      input.fail("a field has another type than its schema says");
    } else if (is_delimited) {
      walk_delimited(rule, input, depth);
    } else if (wire_type == wire_format::WIRETYPE_START_GROUP) {
      walk_fields(rule.child == nullptr ? unknown_group_layout : *rule.child, input, depth + 1,
                  number);
    } else {
      walk_scalar(rule, wire_type, input);
    }
  }
  if (group != 0) input.fail("a group is never closed");
  if (memory_left_ < 0) input.fail(too_large_in_memory);
}

}  // namespace keyway
