#include "hashing/crc32.hpp"
#include "hashing/jump.hpp"
#include "strategies/hash_mapping.hpp"
#include "strategies/keyed.hpp"
#include "strategies/step_tables.hpp"

namespace keyway {
namespace {

constexpr option base_option = with_flags(
    integer_option("base", "The topic's partition count when you adopted elastic. Never change it.",
                   nullptr, 1, 2'000'000),
    KEYWAY_OPTION_PER_TOPIC | KEYWAY_OPTION_STARTING_COUNT);

// A producer must set this option, because its default differs from librdkafka's default hash.
constexpr option function_option = with_flags(
    choice_option(
        "function",
        "The hash that has placed the topic's keys so far: murmur2 for Java, crc32 for "
        "librdkafka's default, fnv1a for Sarama, or the function that keyway audit names.",
        "murmur2", hash_function_names),
    KEYWAY_OPTION_EXPLICIT);

constexpr option steps_option = with_flags(
    text_option("steps",
                "Which keys each planned growth moves, so that it evens out the load. Copy the "
                "value from keyway plan --balance or keyway grow --balance.",
                nullptr, check_with<elastic_steps::parse>),
    KEYWAY_OPTION_PER_TOPIC | KEYWAY_OPTION_DEPENDENT);

std::optional<step_tables> steps_in(const setup& settings) {
  const auto text = settings.given(steps_option.name);
  if (!text) return std::nullopt;
  const elastic_steps steps = elastic_steps::parse(*text);
  if (steps.base == settings.integer(base_option.name) &&
      steps.function == settings.text(function_option.name))
    return step_tables(steps);
  throw std::invalid_argument("these steps are for base=" + std::to_string(steps.base) +
                              " and function=" + steps.function.substr(0, 60) +
                              ": set those values, or use the steps that were made for this topic");
}

// Keeps each word's first few guesses, so that most counts of a sweep cost only comparisons.
class elastic_placer {
 public:
  elastic_placer(std::span<const std::uint64_t> words, const key_words& function,
                 partition_count base, const step_tables* steps) noexcept
      : words_(words), function_(&function), base_(base), steps_(steps) {
    find_homes(base, homes_.data());
  }

  void operator()(partition_count count, std::int32_t* partitions) noexcept {
    if (count < base_) {
      find_homes(count, partitions);
    } else if (count == base_) {
      std::copy_n(homes_.begin(), words_.size(), partitions);
    } else if (steps_ != nullptr) {
      for (std::size_t at = 0; at < words_.size(); ++at)
        partitions[at] = steps_->place(words_[at], homes_[at], count.value());
    } else if (!std::exchange(has_grown_, true)) {
      // Most plans have only one count above the base, and keeping guesses would not pay.
      for (std::size_t at = 0; at < words_.size(); ++at)
        partitions[at] = jumped(words_[at], homes_[at], base_.value(), count.value());
    } else {
      place_by_guesses(count, partitions);
    }
  }

 private:
  void place_by_guesses(partition_count count, std::int32_t* partitions) noexcept {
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

  void find_homes(partition_count count, std::int32_t* partitions) const noexcept {
    for (const std::uint64_t word : words_) *partitions++ = function_->home_of(word, count);
  }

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

  std::span<const std::uint64_t> words_;
  const key_words* function_;
  partition_count base_;
  const step_tables* steps_;
  bool has_grown_ = false;
  std::uint32_t mask_ = 0;
  std::array<std::int32_t, batch_block> homes_{};
  std::array<std::array<std::int32_t, batch_block>, 5> guesses_{};
};

class elastic_mapping {
 public:
  using word = std::uint64_t;

  explicit elastic_mapping(const setup& settings)
      : base_(static_cast<std::int32_t>(settings.integer(base_option.name))),
        by_base_(base_.unsigned_value()),
        is_crc32_(settings.text(function_option.name) == "crc32"),
        function_(settings.text(function_option.name)),
        steps_(steps_in(settings)) {}
  // A copy would look into the original's pages.
  elastic_mapping(elastic_mapping&&) = default;

  [[nodiscard]] std::int32_t place(byte_span key, partition_count count) const noexcept {
    const word hashed = function_.of(key);
    const std::int32_t home = function_.home_of(hashed, std::min(count, base_));
    return count <= base_ ? home : grown(hashed, home, count);
  }

  [[nodiscard]] const key_placers* placers() const noexcept {
    static constexpr key_placers for_any_function =
        key_placers::all([](const void* self, const std::uint8_t* key, std::size_t size,
                            std::int32_t count) noexcept {
          return static_cast<const elastic_mapping*>(self)->place({key, size},
                                                                  partition_count(count));
        });
    if (function_.is_murmur2()) return usual_placers<false>();
    return is_crc32_ ? usual_placers<true>() : &for_any_function;
  }

  void words_of(std::span<const keyway_key> keys, word* words) const noexcept {
    function_.of(keys, words);
  }

  [[nodiscard]] elastic_placer placer_for(std::span<const word> words) const noexcept {
    return {words, function_, base_, steps_ ? &*steps_ : nullptr};
  }

 private:
  template <bool IsCrc32, bool HasSteps>
  struct usual_way {
    template <bool Vectors>
    static std::int32_t place(const elastic_mapping& self, byte_span key,
                              partition_count count) noexcept {
      const std::uint32_t hashed = IsCrc32 ? inline_crc32(key) : murmur2_word<Vectors>(key);
      const auto home = static_cast<std::int32_t>(self.by_base_.remainder_of(hashed));
      if (HasSteps && self.first_step_.covers(count.value())) [[likely]]
        return self.first_step_.place(slot_at(self.first_state_ + hashed), home, count.value());
      if (count <= self.base_) return modulo(hashed, count);
      return HasSteps ? self.grown(hashed, home, count)
                      : jumped(hashed, home, self.base_.value(), count.value());
    }
  };

  template <bool IsCrc32>
  [[nodiscard]] const key_placers* usual_placers() const noexcept {
    return steps_ ? &sized_placers<elastic_mapping, usual_way<IsCrc32, true>>::get()
                  : &sized_placers<elastic_mapping, usual_way<IsCrc32, false>>::get();
  }

  [[nodiscard]] std::int32_t grown(word hashed, std::int32_t home,
                                   partition_count count) const noexcept {
    return steps_ ? steps_->place(hashed, home, count.value())
                  : jumped(hashed, home, base_.value(), count.value());
  }

  partition_count base_;
  divisor by_base_;
  bool is_crc32_;
  key_words function_;
  std::optional<step_tables> steps_;
  step_pages first_step_ = steps_ ? steps_->from_base() : step_pages();
  // Adding a word of 32 bits to this gives its state for the first step.
  std::uint64_t first_state_ = slot_state(0, base_.value());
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
