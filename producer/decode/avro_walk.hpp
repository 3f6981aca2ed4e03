// Tests a compiled field condition on an Avro record.
#pragma once

#include "decode/avro_input.hpp"
#include "decode/avro_probe.hpp"

namespace keyway {

// Reads past one value and checks all of it. Returns whether it matches `probe`, which may be null.
bool walk_avro(avro_input& input, const avro_node& node, const avro_probe* probe) noexcept;

}  // namespace keyway
