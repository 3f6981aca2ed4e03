#include <keyway/partitioner.hpp>

namespace {

// This partitioner does nothing, so it measures the cost of a call through the ABI.
struct empty {
  static constexpr const char* name = "empty";
  static constexpr const char* summary = "Sends every record to partition 0.";

  static keyway::partition_id partition(keyway::key_view /*key*/, keyway::partition_count /*count*/,
                                        const keyway::record& /*rest*/) noexcept {
    return keyway::partition_id(0);
  }
};

}  // namespace

KEYWAY_PARTITIONER(empty)
