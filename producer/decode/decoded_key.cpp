#include "decode/decoded_key.hpp"

#include "base/cursor.hpp"

namespace keyway {

bool append_decoded_key(std::string& text, const payload& key, std::optional<key_type> type,
                        payload_decoder& decoder) {
  if (type == key_type::int32 && key.bytes.size() == sizeof(std::int32_t)) {
    text += std::to_string(cursor(key.bytes).big_endian<std::int32_t>());
  } else if (type == key_type::int64 && key.bytes.size() == sizeof(std::int64_t)) {
    text += std::to_string(cursor(key.bytes).big_endian<std::int64_t>());
  } else {
    return decoder.append_decoded(text, key) == payload_decoder::outcome::yes;
  }
  return true;
}

}  // namespace keyway
