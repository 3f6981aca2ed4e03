#include "strategies/client_presets.hpp"
#include "strategies/hash_mapping.hpp"
#include "strategies/keyed.hpp"

namespace keyway {
namespace {

constexpr option function_option =
    choice_option("function", "The hash function, and how it makes a negative hash positive.",
                  "xxh3", hash_function_names);
constexpr option map_option = choice_option(
    "map", "How the hash becomes a partition. jump and jumpback move the fewest keys on growth.",
    "modulo", hash_map_names);
constexpr option seed_option = text_option(
    "seed",
    "A seed to use in place of the function's default. Write it in decimal, or in hex after 0x.",
    nullptr, check_with<parse_seed>);
constexpr option client_option = choice_option("client",
                                               "Imitate this client. It sets the defaults of the "
                                               "options function, null-keys, empty-keys and bytes.",
                                               nullptr, client_names);
constexpr option null_keys_option =
    choice_option("null-keys", "Where records without a key go.", "sticky",
                  "sticky|round-robin|random|timed|hashed");

client_preset defaults_for(const setup& settings) {
  const auto client = settings.given(client_option.name);
  for (const client_preset& preset : client_presets) {
    if (preset.name == client) return preset;
  }
  return {.name = "",
          .function = function_option.default_value,
          .null_keys = null_keys_option.default_value};
}

hash_mapping mapping_for(const setup& settings) {
  const auto seed = settings.given(seed_option.name);
  return {
      {.function = settings.given(function_option.name).value_or(defaults_for(settings).function),
       .map = settings.text(map_option.name),
       .seed = seed ? std::optional(parse_seed(*seed)) : std::nullopt},
      settings.host()};
}

null_key_method method_named(std::string_view name) noexcept {
  if (name == "round-robin") return null_key_method::round_robin;
  if (name == "random") return null_key_method::random;
  if (name == "timed") return null_key_method::timed;
  return name == "hashed" ? null_key_method::hashed : null_key_method::sticky;
}

null_key_policy null_keys_for(const setup& settings) {
  const client_preset defaults = defaults_for(settings);
  sticky_limits limits = sticky_limits::from(settings);
  if (!settings.given(sticky_bytes_option.name)) limits.bytes = defaults.sticky_bytes;
  return {
      .method = method_named(settings.given(null_keys_option.name).value_or(defaults.null_keys)),
      .covers_empty_keys =
          settings.given(empty_keys_option.name).value_or(defaults.empty_keys) == "as-null",
      .limits = limits};
}

class hash_partitioner : public keyed<hash_mapping> {
 public:
  static constexpr const char* name = "hash";
  static constexpr const char* summary =
      "Places keys by a hash of your choice, or exactly as another client does.";
  static constexpr auto options = keyed_options(function_option, map_option, seed_option,
                                                client_option, null_keys_option, empty_keys_option);

  explicit hash_partitioner(const setup& settings)
      : keyed(settings, mapping_for(settings), null_keys_for(settings)) {}
};

}  // namespace
}  // namespace keyway

KEYWAY_KEYED_PARTITIONER(keyway::hash_partitioner)
