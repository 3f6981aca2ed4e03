#include "protobuf/message_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/cursor.hpp"
#include "base/text.hpp"

namespace keyway {
namespace {

// Confluent writes a count, and then the message's position at each level. A count of 0 stands for
// the first message.
const pb::Descriptor* take_indexes(cursor& input, const pb::FileDescriptor& file) {
  const std::int64_t levels = input.zigzag();
  if (levels < 0) input.fail("");
  const pb::Descriptor* type = levels == 0 ? file.message_type(0) : nullptr;
  bool is_known = true;
  for (std::int64_t level = 0; level < levels && !input.has_failed(); ++level) {
    const std::int64_t at = input.zigzag();
    is_known = is_known && at >= 0 &&
               at < (type == nullptr ? file.message_type_count() : type->nested_type_count());
    if (is_known)
      type = type == nullptr ? file.message_type(static_cast<int>(at))
                             : type->nested_type(static_cast<int>(at));
  }
  return is_known ? type : nullptr;
}

// Apicurio may write a small message first, whose only field is the type's name.
const pb::Descriptor* take_type_name(cursor& input, const proto_files& files) {
  cursor rest = input;
  cursor reference(rest.bytes(static_cast<std::int64_t>(rest.varint())));
  if (reference.varint() != 0x0a) return nullptr;
  const std::string name(reference.bytes(static_cast<std::int64_t>(reference.varint())));
  const pb::Descriptor* type =
      reference.has_failed() || reference.left() > 0 ? nullptr : files.find_message(name);
  if (type != nullptr) input = rest;
  return type;
}

// Returns the only top-level message that is not a part of another, if there is one.
const pb::Descriptor* only_root(const proto_files& files) {
  std::vector<const pb::Descriptor*> roots = files.messages();
  std::erase_if(roots,
                [](const pb::Descriptor* each) { return each->containing_type() != nullptr; });
  for (const pb::Descriptor* message : files.messages()) {
    for (int at = 0; at < message->field_count(); ++at) {
      const pb::Descriptor* part = message->field(at)->message_type();
      if (part != nullptr && part != message && part != message->containing_type())
        std::erase(roots, part);
    }
  }
  return roots.size() == 1 ? roots.front() : nullptr;
}

}  // namespace

message_choice::message_choice(const proto_files& files, const std::string& name)
    : files_(&files),
      usual_(name.empty() ? only_root(files) : files.find_message(name)),
      is_named_(!name.empty()) {
  if (!is_named_ || usual_ != nullptr) return;
  std::vector<std::string> names;
  for (const pb::Descriptor* each : files.messages()) {
    if (!each->options().map_entry()) names.push_back(each->full_name());
  }
  throw std::invalid_argument(
      fmt::format("it has no message {:.100}, only {}", name, some_of(names)));
}

const char* message_choice::choose(const envelope& record, const pb::Descriptor*& type,
                                   std::string_view& bytes) const {
  cursor input(record.body);
  cursor header(record.rest_of_header.value_or(""));
  type = usual_;
  if (record.kind == framing::registry && (!record.rest_of_header || header.left() > 0)) {
    type = take_indexes(record.rest_of_header ? header : input, files_->main());
  } else if (record.kind == framing::glue) {
    const std::uint64_t at = input.varint();
    type = at < files_->messages().size() ? files_->messages()[at] : nullptr;
  } else if (record.kind == framing::apicurio) {
    if (const pb::Descriptor* named = take_type_name(input, *files_)) type = named;
  }
  if (is_named_) type = usual_;
  bytes = input.rest();
  if (input.has_failed() || header.has_failed()) return "its message indexes are damaged";
  if (type != nullptr) return nullptr;
  return record.kind == framing::registry || record.kind == framing::glue
             ? "its message indexes name no message of its schema"
             : "its schema has several messages, and it names none: give --message or "
               "--key-message";
}

}  // namespace keyway
