// Parses a spec, which is a partitioner's name with its options.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "options/option_table.hpp"

namespace keyway {

// A spec is NAME[:option=value,...]. Parsing expands a short name such as `crc32` or `sarama`.
struct partitioner_spec {
  std::string typed;
  std::string name;  // It is a library's name or path.
  settings options;

  // Checks the syntax only. Throws std::invalid_argument.
  [[nodiscard]] static partitioner_spec parse(const std::string& text);
};

// Adds an option to a spec's text.
void append_option(std::string& spec, std::string_view name, std::string_view value);

struct short_name {
  std::string_view name;
  std::string_view option;  // The short name means `hash` with this option set to `name`.
};

[[nodiscard]] std::vector<short_name> short_names();

}  // namespace keyway
