// Supplies the files that a schema registry never lists among a schema's references.
#pragma once

#include <google/protobuf/descriptor.pb.h>

#include <optional>
#include <string>

namespace keyway {

// It has Google's well-known and common types, and Confluent's types. A schema's own copy of such a
// file is never used, so the printer can rely on their fields.
[[nodiscard]] std::optional<google::protobuf::FileDescriptorProto> built_in_file(
    const std::string& name);

}  // namespace keyway
