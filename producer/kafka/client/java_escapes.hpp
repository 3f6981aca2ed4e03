// The two levels of backslashes in a Java client's file.
#pragma once

#include <string>
#include <string_view>

namespace keyway {

// A value as java.util.Properties loads it, in UTF-8.
[[nodiscard]] std::string without_property_escapes(std::string_view value);

// The text between a JAAS value's quotes, as Kafka reads it.
[[nodiscard]] std::string without_jaas_escapes(std::string_view value);

}  // namespace keyway
