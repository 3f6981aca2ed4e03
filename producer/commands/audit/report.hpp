// Prints an audit as text, as JSON and as a CSV file of split keys.
#pragma once

#include "findings/audit.hpp"
#include "keys/key_spelling.hpp"
#include "loader/clients.hpp"

namespace keyway {

struct audit_report {
  std::optional<std::string> topic;
  audit_result audit;
  bool is_sample = false;
  // These are the first of audit.split, decoded if possible.
  std::vector<hot_key> split_examples = {};
  std::vector<std::string> notes = {};
  client_list clients = {};
  std::optional<key_spelling> spelling = {};  // It is set if the keys fit only when read this way.
};

[[nodiscard]] std::string audit_text(const audit_report& report);

[[nodiscard]] std::string audit_json(const audit_report& report);

inline constexpr const char* split_keys_heading = "key,partitions,schema_ids,records,key_hex\n";
[[nodiscard]] std::string split_key_line(const split_key& split);

}  // namespace keyway
