#include <cstdlib>
#include <string_view>

#include "hashing/vectors.hpp"

namespace keyway {
namespace {

bool can_use_vectors() noexcept {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): read once, and never set by keyway.
  const char* choice = std::getenv("KEYWAY_VECTORS");
  if (choice != nullptr && std::string_view(choice) == "off") return false;
  __builtin_cpu_init();
  // Every processor that has BMI2 has LZCNT.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul") &&
         __builtin_cpu_supports("popcnt");
}

}  // namespace

const bool uses_vectors = can_use_vectors();

}  // namespace keyway
