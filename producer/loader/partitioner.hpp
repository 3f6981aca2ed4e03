// Turns a spec into a loaded library with checked options.
#pragma once

#include <cstdint>
#include <keyway/partitioner.hpp>
#include <optional>
#include <string>

#include "loader/library.hpp"
#include "loader/spec.hpp"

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
  [[nodiscard]] bool is_same_as(const partitioner& other) const {
    return library_.path() == other.library_.path() && options() == other.options();
  }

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
};

}  // namespace keyway
