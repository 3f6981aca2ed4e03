// Splits the text of a config file into properties, as java.util.Properties does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kafka/client/client_config.hpp"

namespace keyway {

// The values keep their backslash escapes, because kcat has none. `name` is the file's. Throws
// std::invalid_argument.
[[nodiscard]] std::vector<property> parse_properties(const std::string& name,
                                                     std::string_view text);

// Returns the last value that the name has, or an empty string.
[[nodiscard]] std::string value_among(const std::vector<property>& properties,
                                      std::string_view name);

// Returns true if the text is spelled like a property's name, and so is safe to print.
[[nodiscard]] bool is_property_name(std::string_view text) noexcept;

}  // namespace keyway
