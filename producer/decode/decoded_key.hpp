// Shows a key that is an integer or Avro as its value.
#pragma once

#include "decode/payload_decoder.hpp"
#include "keys/key_type.hpp"

namespace keyway {

// Appends the key as JSON if it is an integer of `type`, or Avro. Returns whether it did.
bool append_decoded_key(std::string& text, std::string_view key, std::optional<key_type> type,
                        payload_decoder& decoder);

}  // namespace keyway
