#pragma once

#include <memory>

#include "base/byte_source.hpp"

namespace keyway {

// Both read any number of members or frames, and throw if the last one is cut short.
[[nodiscard]] std::unique_ptr<byte_source> from_gzip(std::unique_ptr<byte_source> packed);
[[nodiscard]] std::unique_ptr<byte_source> from_zstd(std::unique_ptr<byte_source> packed);

}  // namespace keyway
