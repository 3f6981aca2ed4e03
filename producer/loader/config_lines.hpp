// Writes the producer properties that select a partitioner, for each client.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "loader/clients.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

struct client_lines {
  std::string name;
  std::optional<std::vector<std::string>> lines;  // It is empty if the client cannot place keys so.
  std::string note = {};     // This says where the lines go, or why there are none.
  bool is_for_code = false;  // The properties go in a map in the program's source.
};

// These are lines for a properties file. A client needs none for its default partitioner.
struct config_lines {
  std::vector<std::string> librdkafka;
  std::optional<std::vector<std::string>> java;  // Java cannot load a third-party library.
  std::vector<std::string> cautions;
  std::vector<client_lines> named = {};  // These are for the clients that the user named.

  // Returns the named clients, or else librdkafka and Java.
  [[nodiscard]] std::vector<client_lines> shown() const;
};

// Uses a client's own setting where that is enough, and otherwise the library and its options.
[[nodiscard]] config_lines config_for(const partitioner& source,
                                      const std::optional<std::string>& topic_name,
                                      const client_list& clients = {});

// Returns a client's lines as printable text, with its note as a comment.
[[nodiscard]] std::string properties_text(const client_lines& client, std::string_view indent = "");

// Formats the shown clients' lines for a terminal, with a heading and the cautions.
[[nodiscard]] std::string producer_config_text(const std::string& spec, const config_lines& config);

[[nodiscard]] json config_fields(const config_lines& config);

}  // namespace keyway
