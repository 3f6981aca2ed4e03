#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace keyway {

struct progress {
  std::string_view stage;
  std::uint64_t records;
  double share;  // of the stage; 0 if unknown
};

// Called often, on the caller's thread.
using progress_handler = std::function<void(const progress&)>;

}  // namespace keyway
