#pragma once

#include "decode/payload_decoder.hpp"
#include "fetch/fetcher.hpp"
#include "keys/key_type.hpp"

namespace keyway {

// As JSON, if it is an integer of `type` or is Avro. Returns whether it appended anything.
bool append_decoded_key(std::string& text, std::string_view key, std::optional<key_type> type,
                        payload_decoder& decoder);

// One line of JSON, as docs/json.md has it. Returns false if the value should have been Avro and is
// shown as bytes.
bool append_match_line(std::string& text, std::int32_t partition, const record_view& record,
                       std::optional<key_type> shown_key_type, payload_decoder& keys,
                       payload_decoder& values);

}  // namespace keyway
