#include "hashing/murmur2.hpp"

#include "strategies/keyed.hpp"
#include "strategies/sign.hpp"

namespace keyway {
namespace {

struct murmur2_mapping {
  static std::uint32_t word_of(byte_span key) noexcept { return sign_masked(murmur2(key)); }

  partition_id operator()(byte_span key, partition_count count) const noexcept {
    return modulo(word_of(key), count);
  }

  static auto placer_for(std::span<const std::uint32_t> words) noexcept {
    return [words](partition_count count, std::int32_t* partitions) {
      modulo(words, count, partitions);
    };
  }
};

class murmur2_partitioner : public keyed<murmur2_mapping> {
 public:
  static constexpr const char* name = "murmur2";
  static constexpr const char* summary = "Places keys exactly as Kafka's Java producer does.";
  static constexpr auto options = keyed_options();

  explicit murmur2_partitioner(const setup& settings) : keyed(settings, {}) {}
};

}  // namespace
}  // namespace keyway

KEYWAY_PARTITIONER(keyway::murmur2_partitioner)
