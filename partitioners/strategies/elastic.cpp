#include "hashing/jump.hpp"
#include "strategies/keyed.hpp"
#include "strategies/steps.hpp"
#include "strategies/words.hpp"

namespace keyway {
namespace {

constexpr option base_option = with_flags(
    integer_option("base", "The topic's partition count when you adopted elastic. Never change it.",
                   nullptr, 1, 2'000'000),
    KEYWAY_OPTION_PER_TOPIC | KEYWAY_OPTION_STARTING_COUNT);

// A producer must set this option, because its default differs from librdkafka's default hash.
constexpr option function_option = with_flags(
    choice_option("function",
                  "The hash that has placed the topic's keys so far: murmur2 for Java, crc32 for "
                  "librdkafka's default, fnv1a for Sarama.",
                  "murmur2", "murmur2|crc32|fnv1a"),
    KEYWAY_OPTION_EXPLICIT);

constexpr option steps_option = with_flags(
    text_option("steps",
                "Which keys each planned growth moves, so that it evens out the load. Copy the "
                "value from keyway plan --balance or keyway grow --balance.",
                nullptr, check_with<elastic_steps::parse>),
    KEYWAY_OPTION_PER_TOPIC | KEYWAY_OPTION_DEPENDENT);

std::optional<elastic_steps> steps_in(const setup& settings) {
  const auto text = settings.given(steps_option.name);
  if (!text) return std::nullopt;
  elastic_steps steps = elastic_steps::parse(*text);
  if (steps.base == settings.integer(base_option.name) &&
      steps.function == settings.text(function_option.name))
    return steps;
  throw std::invalid_argument("these steps are for base=" + std::to_string(steps.base) +
                              " and function=" + steps.function.substr(0, 60) +
                              ": set those values, or use the steps that were made for this topic");
}

// Keeps each word's first few guesses, so that most counts of a sweep cost only comparisons.
class elastic_placer {
 public:
  elastic_placer(std::span<const std::uint32_t> words, partition_count base,
                 const elastic_steps* steps) noexcept
      : words_(words), base_(base), steps_(steps) {
    modulo(words, base, homes_.data());
  }

  void operator()(partition_count count, std::int32_t* partitions) noexcept {
    if (count <= base_) {
      modulo(words_, count, partitions);
      return;
    }
    if (steps_ != nullptr) {
      for (const std::uint32_t word : words_) *partitions++ = steps_->place(word, count.value());
      return;
    }
    guess_within(jump_back_mask(count.unsigned_value()));
    const std::int32_t base = base_.value();
    std::array<std::int32_t, batch_block> jumps = guesses_.back();
    for (std::size_t round = guesses_.size() - 1; round-- > 0;) {
      for (std::size_t at = 0; at < batch_block; ++at) {
        const std::int32_t guess = guesses_[round][at];
        const std::int32_t later = jumps[at];
        jumps[at] = guess < count.value() ? guess : later;
      }
    }
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (jumps[at] < count.value()) [[likely]]
        continue;
      jumps[at] = static_cast<std::int32_t>(jump_back_hash(words_[at], count.unsigned_value()));
    }
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const std::int32_t home = homes_[at];
      partitions[at] = jumps[at] < base ? home : jumps[at];
    }
  }

 private:
  void guess_within(std::uint32_t mask) noexcept {
    if (std::exchange(mask_, mask) == mask) return;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      jump_back_guesses guesses(words_[at], mask);
      guesses_[0][at] = static_cast<std::int32_t>(guesses.first());
      for (std::size_t round = 1; round < guesses_.size(); round += 2) {
        const auto [second, third] = guesses.next_two();
        guesses_[round][at] = static_cast<std::int32_t>(second);
        guesses_[round + 1][at] = static_cast<std::int32_t>(third);
      }
    }
  }

  std::span<const std::uint32_t> words_;
  partition_count base_;
  const elastic_steps* steps_;
  std::uint32_t mask_ = 0;
  std::array<std::int32_t, batch_block> homes_{};
  std::array<std::array<std::int32_t, batch_block>, 5> guesses_{};
};

class elastic_mapping {
 public:
  using word = std::uint32_t;

  explicit elastic_mapping(const setup& settings)
      : base_(static_cast<std::int32_t>(settings.integer(base_option.name))),
        by_base_(base_.unsigned_value()),
        steps_(steps_in(settings)) {
    const std::string_view name = settings.text(function_option.name);
    if (name != "murmur2") other_word_of_ = elastic_word_function(name);
  }

  template <bool Tuned>
  [[nodiscard]] std::int32_t place(byte_span key, partition_count count) const noexcept {
    const word hashed = other_word_of_ == nullptr
                            ? sign_masked(murmur2_with<Tuned>(key, kafka_murmur2_seed))
                            : other_word_of_(key);
    if (count <= base_) return modulo(hashed, count);
    if (steps_) [[unlikely]]
      return steps_->place(hashed, count.value());
    const std::uint32_t jumped = jump_back_hash(hashed, count.unsigned_value());
    return static_cast<std::int32_t>(
        choose(jumped, base_.unsigned_value(), by_base_.remainder_of(hashed), jumped));
  }

  void words_of(std::span<const keyway_key> keys, word* words) const noexcept {
    if (other_word_of_ == nullptr) {
      murmur2_words(keys, words);
      return;
    }
    for (const keyway_key& key : keys) *words++ = other_word_of_({key.data, key.size});
  }

  [[nodiscard]] elastic_placer placer_for(std::span<const std::uint32_t> words) const noexcept {
    return {words, base_, steps_ ? &*steps_ : nullptr};
  }

 private:
  partition_count base_;
  divisor by_base_;
  word_function other_word_of_ = nullptr;  // It is null for murmur2.
  std::optional<elastic_steps> steps_;
};

class elastic_partitioner : public keyed<elastic_mapping> {
 public:
  static constexpr const char* name = "elastic";
  static constexpr const char* summary =
      "Keeps today's placement, and on growth moves keys only to the new partitions.";
  static constexpr auto options =
      keyed_options(base_option, function_option, steps_option, empty_keys_option);

  explicit elastic_partitioner(const setup& settings)
      : keyed(settings, elastic_mapping(settings),
              {.covers_empty_keys = settings.text(empty_keys_option.name) == "as-null",
               .limits = sticky_limits::from(settings)}) {}
};

}  // namespace
}  // namespace keyway

KEYWAY_KEYED_PARTITIONER(keyway::elastic_partitioner)
