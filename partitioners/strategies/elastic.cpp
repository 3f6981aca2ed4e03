#include "hashing/crc32.hpp"
#include "hashing/fnv1a.hpp"
#include "hashing/jump.hpp"
#include "hashing/murmur2.hpp"
#include "strategies/keyed.hpp"
#include "strategies/sign.hpp"

namespace keyway {
namespace {

constexpr option base_option = with_flags(
    integer_option("base", "The topic's partition count when elastic took over. Never change it.",
                   nullptr, 1, 2'000'000),
    KEYWAY_OPTION_PER_TOPIC | KEYWAY_OPTION_STARTING_COUNT);

// Explicit, because the default is not what librdkafka's producers have been using.
constexpr option function_option = with_flags(
    choice_option("function",
                  "The hash that has placed the topic's keys so far: murmur2 for Java, crc32 for "
                  "librdkafka's default, fnv1a for Sarama.",
                  "murmur2", "murmur2|crc32|fnv1a"),
    KEYWAY_OPTION_EXPLICIT);

class elastic_mapping {
 public:
  explicit elastic_mapping(const setup& settings)
      : base_(static_cast<std::int32_t>(settings.integer(base_option.name))) {
    const std::string_view name = settings.text(function_option.name);
    if (name == "crc32") function_ = function::crc32;
    if (name == "fnv1a") function_ = function::fnv1a;
  }

  partition_id operator()(byte_span key, partition_count count) const noexcept {
    const std::uint32_t word = word_of(key);
    if (count <= base_) return modulo(word, count);
    const partition_id jumped(
        static_cast<std::int32_t>(jump_back_hash(word, count.unsigned_value())));
    return base_.contains(jumped) ? modulo(word, base_) : jumped;
  }

  [[nodiscard]] std::uint32_t word_of(byte_span key) const noexcept {
    if (function_ == function::murmur2) return sign_masked(murmur2(key));
    return function_ == function::crc32 ? crc32(key) : magnitude(fnv1a(key));
  }

  void place(std::span<const std::uint32_t> words, partition_count count,
             std::int32_t* partitions) const noexcept {
    modulo(words, std::min(count, base_), partitions);
    if (count <= base_) return;
    jump_back_hash_each(words, count.unsigned_value(),
                        [&, base = base_.unsigned_value()](std::size_t at, std::uint32_t jumped) {
                          partitions[at] = static_cast<std::int32_t>(choose(
                              jumped >= base, jumped, static_cast<std::uint32_t>(partitions[at])));
                        });
  }

 private:
  enum class function : std::uint8_t { murmur2, crc32, fnv1a };

  partition_count base_;
  function function_ = function::murmur2;
};

class elastic_partitioner : public keyed<elastic_mapping> {
 public:
  static constexpr const char* name = "elastic";
  static constexpr const char* summary =
      "Keeps today's placement, and on growth moves keys only to the new partitions.";
  static constexpr auto options = keyed_options(base_option, function_option);

  explicit elastic_partitioner(const setup& settings)
      : keyed(settings, elastic_mapping(settings)) {}
};

}  // namespace
}  // namespace keyway

KEYWAY_PARTITIONER(keyway::elastic_partitioner)
