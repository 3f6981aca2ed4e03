#include "loader/spec.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "options/option_text.hpp"
#include "strategies/client_presets.hpp"

namespace keyway {

std::vector<short_name> short_names() {
  std::vector<short_name> names{{"crc32", "function"}, {"fnv1a", "function"}, {"xxh3", "function"}};
  for (const client_preset& client : client_presets) names.push_back({client.name, "client"});
  return names;
}

partitioner_spec partitioner_spec::parse(const std::string& text) {
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument(fmt::format("partitioner \"{:.200}\": {}", text, cause));
  };
  const std::size_t colon = text.find(':');
  partitioner_spec spec{.typed = text, .name = text.substr(0, colon), .options = {}};
  if (spec.name.empty()) throw refuse("write NAME[:option=value,...], as in elastic:base=12");
  for (const short_name& alias : short_names()) {
    if (spec.name != alias.name) continue;
    spec.options.emplace(alias.option, alias.name);
    spec.name = "hash";
  }
  if (colon == std::string::npos) return spec;
  for (const std::string_view option : split(std::string_view(text).substr(colon + 1), ',')) {
    const std::size_t equals = option.find('=');
    if (equals == std::string_view::npos) {
      throw refuse(
          fmt::format("\"{:.60}\" is not option=value (in a key, write a comma as %2C)", option));
    }
    if (!spec.options.emplace(option.substr(0, equals), option.substr(equals + 1)).second) {
      throw refuse(fmt::format("{} is set twice: set it once", option.substr(0, equals)));
    }
  }
  return spec;
}

void append_option(std::string& spec, std::string_view name, std::string_view value) {
  spec += fmt::format("{}{}={}", spec.find(':') == std::string::npos ? ':' : ',', name, value);
}

}  // namespace keyway
