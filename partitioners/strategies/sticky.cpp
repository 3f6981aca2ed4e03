#include "strategies/keyless.hpp"

namespace keyway {
namespace {

class sticky_partitioner {
 public:
  static constexpr const char* name = "sticky";
  static constexpr const char* summary =
      "Fills a batch on one partition and then moves to the next, whatever the keys.";
  static constexpr std::array options{sticky_bytes_option, sticky_records_option};

  explicit sticky_partitioner(const setup& settings)
      : runs_(sticky_limits::from(settings), settings.host().seed()) {}

  // Threads: any, concurrently.
  partition_id partition(key_view /*key*/, partition_count count, const record& rest) noexcept {
    return runs_.next(count, rest);
  }

  [[nodiscard]] static std::uint32_t traits() noexcept { return KEYWAY_TRAIT_IGNORES_KEYS; }

 private:
  sticky_runs runs_;
};

}  // namespace
}  // namespace keyway

KEYWAY_PARTITIONER(keyway::sticky_partitioner)
