// Lets a long job report how far it has come.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace keyway {

struct progress {
  std::string_view stage;
  std::uint64_t records;
  double share;  // It is the finished share of the stage, or 0 if that is unknown.
};

// A job calls the handler often, on the thread that started the job.
using progress_handler = std::function<void(const progress&)>;

}  // namespace keyway
