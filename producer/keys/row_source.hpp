#pragma once

#include <memory>
#include <string>

#include "base/byte_source.hpp"
#include "keys/key_source.hpp"
#include "keys/row_format.hpp"

namespace keyway {

// Cuts a text into chunks of whole rows, which callers parse in parallel. Errors carry `name` and
// the line, and every caller gets the input's first error, however the threads run. `lines_above`
// were taken from the input before `text`.
[[nodiscard]] std::unique_ptr<key_source> row_source(std::string name,
                                                     std::unique_ptr<byte_source> text,
                                                     std::unique_ptr<row_format> format,
                                                     std::uint64_t lines_above = 0);

}  // namespace keyway
