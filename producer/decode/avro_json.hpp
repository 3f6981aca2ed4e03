// Prints an Avro value as JSON.
#pragma once

#include <string>

#include "decode/avro_input.hpp"

namespace keyway {

// Appends one value in the form that a condition accepts. A union has no wrapper, a logical type is
// text, and other bytes are hex.
void append_avro_json(std::string& json, avro_input& input, const avro_node& node);

}  // namespace keyway
