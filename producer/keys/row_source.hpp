// Cuts a text into chunks of whole rows, so that threads can parse it in parallel.
#pragma once

#include <memory>
#include <string>

#include "base/byte_source.hpp"
#include "keys/record_format.hpp"

namespace keyway {

// Errors include `name` and the line number. Every thread gets the input's first error, in whatever
// order the threads run. `lines_above` is the number of lines in the input before `text`.
[[nodiscard]] std::unique_ptr<key_source> row_source(std::string name,
                                                     std::unique_ptr<byte_source> text,
                                                     std::unique_ptr<record_format> format,
                                                     std::uint64_t lines_above = 0);

}  // namespace keyway
