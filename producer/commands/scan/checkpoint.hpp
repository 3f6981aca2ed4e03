// Writes and parses a scan's checkpoint. docs/scanning.md describes the format, which every later
// release must read.
#pragma once

#include <string>

#include "decode/field_condition.hpp"
#include "kafka/topic/landmark.hpp"
#include "kafka/topic/ledger.hpp"

namespace keyway {

struct checkpoint {
  std::string cluster;
  std::string topic;
  // This is a digest of the flags that decide what matches.
  std::string search;
  scan_tally tally;
  // The findings for the key's conditions come before those for the value's.
  std::vector<field_finding> findings;
  std::vector<offset_range> unread;
  // Either field tells the topic from a recreated topic. A file may have neither.
  std::optional<std::string> topic_id = {};
  std::optional<landmark> mark = {};
};

[[nodiscard]] std::string checkpoint_text(const checkpoint& state);
// Throws std::invalid_argument with the cause.
[[nodiscard]] checkpoint parse_checkpoint(const std::string& text);

}  // namespace keyway
