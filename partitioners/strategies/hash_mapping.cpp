#include "strategies/hash_mapping.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <stdexcept>
#include <string>

#include "hashing/crc32.hpp"
#include "hashing/fnv1a.hpp"
#include "hashing/java_hash_code.hpp"
#include "hashing/jump.hpp"
#include "hashing/kafkajs_legacy.hpp"
#include "hashing/murmur2.hpp"
#include "hashing/writer_hashes.hpp"
#include "hashing/xxhash.hpp"
#include "options/option_text.hpp"
#include "strategies/sized_placers.hpp"
#include "strategies/words.hpp"

namespace keyway {
namespace {

template <auto Hash>
std::uint32_t as_is(byte_span key, std::uint64_t seed) noexcept {
  return Hash(key, static_cast<std::uint32_t>(seed));
}

template <auto Hash, auto Unsign>
std::uint32_t unsigned_by(byte_span key, std::uint64_t seed) noexcept {
  return Unsign(as_is<Hash>(key, seed));
}

// The usual functions have faster code for their default seed, with the map `modulo`.
template <auto Hash>
struct usual_way {
  template <bool Vectors>
  static std::int32_t place(const hash_mapping& /*self*/, byte_span key,
                            partition_count count) noexcept {
    return modulo(Hash(key), count);
  }
};

std::uint64_t unseeded_xxh3(byte_span key) noexcept { return xxh3(key); }

const key_placers* usual_placers(std::string_view function) noexcept {
  if (function == "xxh3") return &sized_placers<hash_mapping, usual_way<unseeded_xxh3>>::get();
  if (function == "crc32") return &sized_placers<hash_mapping, usual_way<inline_crc32>>::get();
  return function == "murmur2" ? &sized_placers<hash_mapping, murmur2_way>::get() : nullptr;
}

template <class Word>
partition_id partition_at(Word bucket) noexcept {
  return partition_id(static_cast<std::int32_t>(bucket));
}

}  // namespace

struct hash_placers {
  template <class Word>
  static partition_id by_modulo(const hash_mapping& /*self*/, Word word,
                                partition_count count) noexcept {
    return partition_id(modulo(word, count));
  }

  template <auto Jump>
  static partition_id by_jump(const hash_mapping& /*self*/, std::uint64_t word,
                              partition_count count) noexcept {
    return partition_at(Jump(word, count.unsigned_value()));
  }

  static partition_id by_floor_mod(const hash_mapping& /*self*/, std::uint32_t word,
                                   partition_count count) noexcept {
    return partition_id(floor_modulo(word, count));
  }

  // Computes Java's Math.abs(key.hashCode()) % n, which can be negative for Integer.MIN_VALUE.
  static partition_id by_abs_then_modulo(const hash_mapping& self, std::uint32_t word,
                                         partition_count count) noexcept {
    if (word == 1U << 31U && !std::has_single_bit(count.unsigned_value())) {
      self.host_.log_error(
          "this key's hashCode is Integer.MIN_VALUE, for which Math.abs(hash) % n is negative, so "
          "Java fails the record too: use function=hashcode-rem-abs, which places all other keys "
          "the same way");
      return no_partition;
    }
    return partition_at(word % count.unsigned_value());
  }

  template <class Word, auto Map>
  static void place_words(const hash_mapping& self, std::span<const std::uint64_t> words,
                          partition_count count, std::int32_t* partitions) noexcept {
    for (const std::uint64_t word : words)
      *partitions++ = Map(self, static_cast<Word>(word), count).value();
  }

  template <auto Hash>
  using word = decltype(Hash({}, 0));

  template <auto Hash>
  static std::uint64_t wide_word_of(byte_span key, std::uint64_t seed) noexcept {
    return Hash(key, seed);
  }

  template <auto Hash, auto Map>
  static constexpr hash_mapping::method combine() noexcept {
    return {.place_key =
                [](const void* self, const std::uint8_t* key, std::size_t size,
                   std::int32_t count) noexcept {
                  const auto& own = *static_cast<const hash_mapping*>(self);
                  return Map(own, Hash({key, size}, own.seed_), partition_count(count)).value();
                },
            .word_of = wide_word_of<Hash>,
            .place_words = place_words<word<Hash>, Map>};
  }

  struct row {
    std::string_view name;
    std::uint64_t default_seed;
    std::uint64_t max_seed;
    hash_mapping::method modulo;
    hash_mapping::method jump;
    hash_mapping::method jump_back;
  };

  template <auto Hash, auto Modulo = by_modulo<word<Hash>>>
  static constexpr row make(std::string_view name, std::uint64_t default_seed = 0) noexcept {
    return {.name = name,
            .default_seed = default_seed,
            .max_seed = std::numeric_limits<word<Hash>>::max(),
            .modulo = combine<Hash, Modulo>(),
            .jump = combine<Hash, by_jump<jump_hash>>(),
            .jump_back = combine<Hash, by_jump<jump_back_hash>>()};
  }

  static const row& find(std::string_view name) {
    static constexpr std::array rows{
        make<xxh3>("xxh3"),
        make<xxh64>("xxh64"),
        make<as_is<xxh32>>("xxh32"),
        make<unsigned_by<murmur2, sign_masked>>("murmur2", kafka_murmur2_seed),
        make<unsigned_by<murmur2, sign_masked>>("murmur2-mask", kafka_murmur2_seed),
        make<unsigned_by<kafkajs_legacy_murmur2, sign_masked>>("kafkajs-legacy",
                                                               kafka_murmur2_seed),
        make<as_is<crc32>>("crc32"),
        make<as_is<crc32>>("crc32-unsigned"),
        make<unsigned_by<fnv1a, magnitude>>("fnv1a", fnv1a_offset_basis),
        make<unsigned_by<fnv1a, magnitude>>("fnv1a-abs", fnv1a_offset_basis),
        make<unsigned_by<fnv1a, sign_masked>>("fnv1a-mask", fnv1a_offset_basis),
        make<as_is<fnv1a>>("fnv1a-unsigned", fnv1a_offset_basis),
        make<unsigned_by<java_hash_code, sign_masked>>("hashcode-mask"),
        make<unsigned_by<java_hash_code, magnitude>>("hashcode-rem-abs"),
        make<unsigned_by<java_hash_code, magnitude>, by_abs_then_modulo>("hashcode-abs"),
        make<as_is<java_hash_code>, by_floor_mod>("hashcode-floormod"),
        make<as_is<murmur2>>("murmur2-unsigned", kafka_murmur2_seed),
        make<as_is<phash2>>("phash2", phash2_seed),
        make<unsigned_by<murmur3, magnitude>>("maxwell-murmur3", maxwell_seed),
        make<unsigned_by<folded_bytes, masked_magnitude>>("spring-long"),
        make<unsigned_by<folded_digits, masked_magnitude>>("spring-uuid"),
        make<seahash>("seahash")};
    for (const row& function : rows) {
      if (function.name == name) return function;
    }
    throw std::invalid_argument("function=" + std::string(name) + ": use one of " +
                                hash_function_names);
  }
};

std::uint64_t parse_seed(std::string_view text) {
  const auto seed =
      text.starts_with("0x") ? parse_unsigned(text.substr(2), 16) : parse_unsigned(text);
  if (!seed) throw std::invalid_argument("give an unsigned 64-bit number, as in 42 or 0x2a");
  return *seed;
}

key_words::key_words(std::string_view function)
    : word_of_(hash_placers::find(function).modulo.word_of),
      seed_(hash_placers::find(function).default_seed),
      is_signed_(function == "hashcode-floormod"),
      is_murmur2_(function == "murmur2") {}

void key_words::of(std::span<const keyway_key> keys, std::uint64_t* words) const noexcept {
  if (!is_murmur2_) {
    for (const keyway_key& key : keys) *words++ = of({key.data, key.size});
    return;
  }
  std::array<std::uint32_t, 256> narrow{};
  for (std::size_t first = 0; first < keys.size(); first += narrow.size()) {
    const std::size_t size = std::min(narrow.size(), keys.size() - first);
    murmur2_words(keys.subspan(first, size), narrow.data());
    std::copy_n(narrow.begin(), size, words + first);
  }
}

hash_mapping::hash_mapping(const choice& chosen, host owner) : host_(owner) {
  const hash_placers::row& function = hash_placers::find(chosen.function);
  seed_ = chosen.seed.value_or(function.default_seed);
  if (seed_ > function.max_seed) {
    throw std::invalid_argument("seed=" + std::to_string(seed_) + " does not fit " +
                                std::string(function.name) + ": give at most " +
                                std::to_string(function.max_seed));
  }
  method_ = function.modulo;
  if (chosen.map == "jump") method_ = function.jump;
  if (chosen.map == "jumpback") method_ = function.jump_back;
  const bool is_usual = chosen.map == "modulo" && seed_ == function.default_seed;
  const key_placers* faster = is_usual ? usual_placers(function.name) : nullptr;
  placers_ = faster != nullptr ? *faster : key_placers::all(method_.place_key);
  can_fail_ = function.name == "hashcode-abs";
}

}  // namespace keyway
