#pragma once

#include <string>
#include <string_view>

namespace keyway {

// In quotes and in ASCII, so that no record can reach a terminal as a control. Returns false if it
// had to put U+FFFD for bytes that are not UTF-8.
bool append_json_string(std::string& json, std::string_view bytes);

}  // namespace keyway
