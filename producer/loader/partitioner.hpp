// Turns a spec into a loaded library with checked options.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string>
#include <vector>

#include "loader/library.hpp"
#include "loader/spec.hpp"
#include "strategies/rule_syntax.hpp"

namespace keyway {

// The library has accepted these options.
class partitioner {
 public:
  // `starting_count` is the default for options such as elastic's base. Without it, the spec must
  // set them. Throws std::invalid_argument with the spec, the cause and the remedy.
  explicit partitioner(const std::string& spec,
                       std::optional<partition_count> starting_count = std::nullopt);

  // Returns the spec as the user typed it.
  [[nodiscard]] const std::string& spec() const noexcept { return spec_.typed; }
  [[nodiscard]] const keyway::library& library() const noexcept { return library_; }
  // The result includes the defaults that a producer's config must state.
  [[nodiscard]] const settings& options() const noexcept { return spec_.options; }

  [[nodiscard]] bool is_elastic() const noexcept { return spec_.name == "elastic"; }
  // These are keyway's own partitioners that hash keys.
  [[nodiscard]] static bool is_keyed_name(std::string_view name) noexcept {
    return name == "elastic" || name == "murmur2" || name == "hash";
  }
  [[nodiscard]] bool is_same_as(const partitioner& other) const {
    return library_.path() == other.library_.path() && options() == other.options();
  }

  // Returns the rules of the option `pin` or `spread`, or else of both. Another library may mean
  // something else by those options, and so has no rules.
  [[nodiscard]] std::vector<rule_text> rules(std::string_view only = {}) const;
  // Returns the fewest partitions that have all the partitions that the rules name.
  [[nodiscard]] partition_count count_for_rules() const;

  // Returns a copy that places keys as a producer with an ended hold does. Its rules then use only
  // the partitions that exist, and fail no record.
  [[nodiscard]] partitioner held() const;
  // Returns held() if the rules need the partitions that this growth adds, and no others.
  [[nodiscard]] partitioner for_growth(partition_count from, partition_count to) const;
  [[nodiscard]] bool is_held() const noexcept { return is_held_; }

  [[nodiscard]] bool key_decides() const noexcept {
    return (traits_ & KEYWAY_TRAIT_KEY_DECIDES) != 0;
  }
  [[nodiscard]] bool ignores_keys() const noexcept {
    return (traits_ & KEYWAY_TRAIT_IGNORES_KEYS) != 0;
  }

 private:
  void complete_options(std::optional<partition_count> starting_count);

  partitioner_spec spec_;
  keyway::library library_;
  std::uint32_t traits_ = 0;
  bool is_held_ = false;
};

}  // namespace keyway
