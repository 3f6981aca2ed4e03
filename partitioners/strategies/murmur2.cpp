#include "strategies/keyed.hpp"
#include "strategies/words.hpp"

namespace keyway {
namespace {

struct murmur2_mapping {
  using word = std::uint32_t;

  [[nodiscard]] std::int32_t place(byte_span key, partition_count count) const noexcept {
    return murmur2_way::place<false>(*this, key, count);
  }

  static const key_placers* placers() noexcept {
    return &sized_placers<murmur2_mapping, murmur2_way>::get();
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
