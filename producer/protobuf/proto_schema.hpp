// Makes a schema from Protobuf definitions. No header of Google's library is needed to use it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "decode/record_schema.hpp"

namespace keyway {

// Returns the text of an imported file, or none if it cannot be found.
using proto_imports = std::function<std::optional<std::string>(const std::string& name)>;

// Each function throws std::invalid_argument with the cause. `message` is the records' type. If it
// is empty, each record's prefix names the type.

// A text is a .proto file, or its descriptor in base64 as Confluent's serializers register it.
[[nodiscard]] std::shared_ptr<const record_schema> proto_schema_from_text(
    const std::string& text, const proto_imports& imports, const std::string& message);

// Returns null if the bytes are not what protoc --descriptor_set_out writes. A record's prefix
// refers to the set's last file.
[[nodiscard]] std::shared_ptr<const record_schema> proto_schema_from_set(
    const std::string& bytes, const std::string& message);

}  // namespace keyway
