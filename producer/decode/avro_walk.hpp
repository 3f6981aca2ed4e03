#pragma once

#include "decode/avro_input.hpp"
#include "decode/avro_probe.hpp"

namespace keyway {

// Passes one value, checking all of it, and tells whether `probe` found what it wants there. The
// probe may be null.
bool walk_avro(avro_input& input, const avro_node& node, const avro_probe* probe) noexcept;

}  // namespace keyway
