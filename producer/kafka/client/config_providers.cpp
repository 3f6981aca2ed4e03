#include "kafka/client/config_providers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "base/small_file.hpp"
#include "kafka/client/java_escapes.hpp"
#include "kafka/client/properties_text.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

std::string provided_file(const std::string& path) {
  try {
    return read_small_file(path, 1U << 20U);
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format("{}: {}", path, failure.what()));
  }
}

// `place` is [PATH:]KEY.
std::string provided_value(std::string_view provider_class, std::string_view place) {
  const std::size_t colon = place.find(':');
  const std::string path(place.substr(0, colon));
  const std::string key(place.substr(colon + 1));
  if (provider_class.ends_with(".EnvVarConfigProvider")) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): keyway never changes its environment.
    if (const char* value = std::getenv(key.c_str())) return value;
    throw std::invalid_argument(fmt::format("the variable {} is not set", key));
  }
  if (provider_class.ends_with(".DirectoryConfigProvider")) {
    const std::string text = provided_file(path + '/' + key);
    return text.substr(0, text.find_last_not_of("\r\n") + 1);
  }
  if (!provider_class.ends_with(".FileConfigProvider")) {
    throw std::invalid_argument(
        "its config provider runs only in Java. keyway has those for files, directories and "
        "variables");
  }
  const std::vector<property> properties = parse_properties(path, provided_file(path));
  if (std::ranges::find(properties, key, &property::name) == properties.end())
    throw std::invalid_argument(fmt::format("{} has no property {}", path, key));
  return without_property_escapes(value_among(properties, key));
}

}  // namespace

std::string with_provided_values(const property& each, const std::vector<property>& all) {
  std::string value = each.value;
  const std::string declared = value_among(all, "config.providers");
  for (std::size_t start = value.find("${"); start != std::string::npos;
       start = value.find("${", start)) {
    const std::size_t end = value.find('}', start);
    const std::size_t colon = value.find(':', start);
    if (end == std::string::npos) break;
    const std::string alias = value.substr(start + 2, colon - start - 2);
    const std::vector<std::string_view> aliases = split(declared, ',');
    if (colon > end || alias.empty() || std::ranges::find(aliases, alias, trim) == aliases.end()) {
      start = end;
      continue;
    }
    try {
      const std::string provided =
          provided_value(value_among(all, fmt::format("config.providers.{}.class", alias)),
                         std::string_view(value).substr(colon + 1, end - colon - 1));
      value.replace(start, end + 1 - start, provided);
      start += provided.size();
    } catch (const std::invalid_argument& failure) {
      throw std::invalid_argument(
          fmt::format("{}: {}: {}; correct that, or write the value in the file", each.origin,
                      each.name, failure.what()));
    }
  }
  return value;
}

}  // namespace keyway
