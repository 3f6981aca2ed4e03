// Prints a matching record as one line of JSON, in the format that docs/json.md describes.
#pragma once

#include "decode/payload_decoder.hpp"
#include "kafka/direct/fetcher.hpp"
#include "keys/key_type.hpp"

namespace keyway {

// Returns false if the value should have been decoded and is shown as bytes.
bool append_match_line(std::string& text, std::int32_t partition, const record_view& record,
                       std::optional<key_type> shown_key_type, payload_decoder& keys,
                       payload_decoder& values);

}  // namespace keyway
