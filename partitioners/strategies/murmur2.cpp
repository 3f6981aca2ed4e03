#include "strategies/keyed.hpp"
#include "strategies/words.hpp"

namespace keyway {
namespace {

struct murmur2_mapping {
  using word = std::uint32_t;

  // Each short length gets its own code without branches. On a short key, a few taken branches
  // would cost as much as the hashing.
  template <std::size_t Size>
  KEYWAY_TUNED [[gnu::flatten, gnu::aligned(64)]] static std::int32_t place_short(
      const std::uint8_t* key, partition_count count) noexcept {
    return modulo(sign_masked(murmur2_with<(Size >= 12)>({key, Size}, kafka_murmur2_seed)), count);
  }

  template <bool Tuned>
  static std::int32_t place(byte_span key, partition_count count) noexcept {
    static constexpr auto by_size = []<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
      return std::array{&place_short<Sizes>...};
    }(std::make_index_sequence<17>());
    if (Tuned && key.size() < by_size.size()) [[likely]]
      return by_size[key.size()](key.data(), count);
    return modulo(sign_masked(murmur2_with<Tuned>(key, kafka_murmur2_seed)), count);
  }

  static void words_of(std::span<const keyway_key> keys, word* words) noexcept {
    murmur2_words(keys, words);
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

KEYWAY_KEYED_PARTITIONER(keyway::murmur2_partitioner)
