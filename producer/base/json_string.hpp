// Writes any bytes as a JSON string.
#pragma once

#include <string>
#include <string_view>

namespace keyway {

// Appends a quoted ASCII string, so that no record can send a control code to a terminal. Returns
// false if it had to replace bytes that are not UTF-8 with U+FFFD.
bool append_json_string(std::string& json, std::string_view bytes);

}  // namespace keyway
