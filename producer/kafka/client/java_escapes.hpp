// Removes the two levels of backslash escapes in a Java client's config file.
#pragma once

#include <string>
#include <string_view>

namespace keyway {

// Returns the value as java.util.Properties loads it, in UTF-8.
[[nodiscard]] std::string without_property_escapes(std::string_view value);

// Returns the text between a JAAS value's quotes as Kafka reads it.
[[nodiscard]] std::string without_jaas_escapes(std::string_view value);

}  // namespace keyway
