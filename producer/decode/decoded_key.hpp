// Shows a key that is an integer, Avro or Protobuf as its value.
#pragma once

#include "decode/payload_decoder.hpp"
#include "keys/key_type.hpp"

namespace keyway {

// Appends the key as JSON if it is an integer of `type`, or has a schema. Returns whether it did.
bool append_decoded_key(std::string& text, const payload& key, std::optional<key_type> type,
                        payload_decoder& decoder);

}  // namespace keyway
