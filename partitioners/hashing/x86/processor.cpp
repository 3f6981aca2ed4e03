#include <cpuid.h>

#include <cstdlib>
#include <string_view>

#include "hashing/vectors.hpp"

namespace keyway {
namespace {

// A virtual machine may hide only LZCNT. The instruction then silently runs as BSR.
bool has_lzcnt() noexcept {
  unsigned features = 0;
  unsigned unused = 0;
  unsigned also_unused = 0;
  unsigned last_unused = 0;
  return __get_cpuid(0x80000001, &unused, &also_unused, &features, &last_unused) != 0 &&
         (features & bit_LZCNT) != 0;
}

bool can_use_vectors() noexcept {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): read once, and never set by keyway.
  const char* choice = std::getenv("KEYWAY_VECTORS");
  if (choice != nullptr && std::string_view(choice) == "off") return false;
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul") &&
         __builtin_cpu_supports("popcnt") && has_lzcnt();
}

}  // namespace

const bool uses_vectors = can_use_vectors();
const bool has_wide_multiply = uses_vectors && __builtin_cpu_supports("vpclmulqdq");

}  // namespace keyway
