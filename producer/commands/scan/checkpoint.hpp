// The stored format, which docs/scanning.md describes. Every later release must read it.
#pragma once

#include <string>

#include "decode/field_condition.hpp"
#include "kafka/topic/landmark.hpp"
#include "kafka/topic/ledger.hpp"

namespace keyway {

struct checkpoint {
  std::string cluster;
  std::string topic;
  std::string search;  // a digest of the flags that decide what matches
  scan_tally tally;
  std::vector<field_finding> findings;  // for the key's conditions, and then the value's
  std::vector<offset_range> unread;
  // Either tells the topic from a recreated one. A file may have neither.
  std::optional<std::string> topic_id = {};
  std::optional<landmark> mark = {};
};

[[nodiscard]] std::string checkpoint_text(const checkpoint& state);
// Throws std::invalid_argument with the cause.
[[nodiscard]] checkpoint parse_checkpoint(const std::string& text);

}  // namespace keyway
