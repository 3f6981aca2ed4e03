#pragma once

#include <string>

#include "decode/avro_input.hpp"

namespace keyway {

// One value as people write it, and as a condition takes it: unions without their wrapper, logical
// types as text, and other bytes in hex.
void append_avro_json(std::string& json, avro_input& input, const avro_node& node);

}  // namespace keyway
