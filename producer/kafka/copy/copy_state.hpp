// Holds all that a copy must remember, and its stored form. docs/copy-protocol.md has the format.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/topic/landmark.hpp"

namespace keyway {

// An entry is an offset, and its index is the partition.
using offset_list = std::vector<std::int64_t>;

// The copy's records below `ends` all come from below `passed` in the source. So a group that has
// committed `passed` can continue at `ends`.
struct copy_mark {
  offset_list passed;
  offset_list ends;
  std::uint64_t records = 0;
};

// This describes the records of the copy below `ends`.
struct copy_extent {
  offset_list ends;
  std::uint64_t records = 0;
  std::uint64_t digest = 0;
};

struct key_counts {
  std::uint64_t split = 0;
  std::uint64_t ordered_by_time = 0;
  // These keys are not deleted, and have no record where today's partitioner puts them.
  std::uint64_t only_on_former = 0;
  bool is_estimate = false;
};

// These records follow a record of the same key that has a later timestamp and another partition.
struct late_records {
  std::uint64_t count = 0;
  std::int64_t most_ms = 0;
};

// Times are in milliseconds since 1970. An empty text or a time of 0 means that there is none.
struct copy_state {
  std::int64_t began_at = 0;  // This tells a copy's records from those of an abandoned copy.
  std::string source;
  std::string source_id;
  landmark source_landmark;  // This stands in for an id that is unknown.
  std::string source_partitioner;
  std::string target;
  std::string target_id;
  std::string partitioner;
  // Of the settings that are suspended during the copy, the target ends with these.
  std::map<std::string, std::string> final_settings;

  offset_list origin;  // The copy starts at these offsets of the source.
  offset_list next;    // It continues at these.
  offset_list passed;  // These follow the last records that it copied.
  copy_extent written;
  copy_extent checked;
  std::vector<copy_mark> marks;  // These are only the marks that are new since the last record.
  std::uint64_t aborted_records = 0;

  // Some key is not where `source_partitioner` puts it, so keys may be on several partitions.
  bool is_mixed = false;
  late_records late;
  key_counts keys;  // These are counted when the copy is finished.

  std::int64_t copied_at = 0;
  // The copy had all that the source had at this time, which was this many records.
  std::int64_t whole_at = 0;
  std::uint64_t whole_records = 0;
  std::int64_t finished_at = 0;
  // This has the mark at which each group was placed.
  std::map<std::string, copy_mark> moved_groups;

  [[nodiscard]] std::string text() const;
  // Throws std::invalid_argument with the cause.
  [[nodiscard]] static copy_state parse(std::string_view text);
};

}  // namespace keyway
