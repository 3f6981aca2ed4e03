#include "strategies/keyless.hpp"

namespace keyway {
namespace {

class round_robin_partitioner {
 public:
  static constexpr const char* name = "round-robin";
  static constexpr const char* summary =
      "Sends each record to the next available partition, whatever its key.";

  // Threads: any, concurrently.
  partition_id partition(key_view /*key*/, partition_count count, const record& rest) noexcept {
    return rotation_.next(count, rest);
  }

  [[nodiscard]] static std::uint32_t traits() noexcept { return KEYWAY_TRAIT_IGNORES_KEYS; }

 private:
  rotation rotation_;
};

}  // namespace
}  // namespace keyway

KEYWAY_PARTITIONER(keyway::round_robin_partitioner)
