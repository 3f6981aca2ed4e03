// Recognises, from its first bytes, a key file that is not plain UTF-8 text.
#pragma once

#include <string_view>

namespace keyway {

// Throws std::invalid_argument for a format that keyway does not read, such as Parquet.
void refuse_foreign(std::string_view start);

// Returns UTF-16LE or UTF-16BE if the text looks like UTF-16 and has no byte-order mark, or null.
[[nodiscard]] const char* unmarked_utf16(std::string_view start);

}  // namespace keyway
