// Works out which partitioners wrote a topic, when they wrote, and which keys they split.
#pragma once

#include <chrono>

#include "findings/attribution.hpp"
#include "findings/split_keys.hpp"

namespace keyway {

// A writer that has been silent for longer than this counts as stopped.
inline constexpr std::int64_t long_silence_ms =
    std::chrono::milliseconds(std::chrono::hours(1)).count();

struct topic_writer {
  partitioner source;
  partition_count count;
  // This includes its likely part of the records that several writers explain.
  std::uint64_t records = 0;
  std::uint64_t own_records = 0;  // No other writer explains these records.
  time_span when = {};            // This spans its own records.
  // This is when it last wrote. It is later than `when` if the offsets show that its timestamps are
  // too old.
  std::int64_t active_until = -1;
  // A writer has ended if another took over, or if it was silent for the last hour of keyed
  // records. A writer that ran at the same time as a current writer is quiet instead.
  bool has_ended = false;
  bool is_quiet = false;  // A quiet writer has stopped, but may come back.
  // Another writer followed too recently to tell whether this one has stopped.
  bool may_be_switching = false;
  std::vector<explanation> alike = {};
  std::optional<std::size_t> successor = {};  // This is the index of the writer that took over.

  // Returns true if the records show that it places keys on fewer partitions than `topic_count`.
  [[nodiscard]] bool uses_old_count(partition_count topic_count) const {
    return count < topic_count &&
           std::ranges::find(alike, topic_count, &explanation::count) == alike.end();
  }
};

struct record_group {
  std::uint64_t records = 0;
  std::vector<std::int32_t> partitions;  // These are sorted.
  time_span when;
};

// The writers', the keyless and the unexplained records add up to `records`.
struct audit_result {
  partition_count count;
  std::uint64_t records = 0;
  std::uint64_t distinct_keys = 0;
  time_span when = {};
  std::vector<topic_writer> writers = {};  // The writer with the most records is first.
  record_group keyless = {};  // These have a null key, or the empty key if that is scattered.
  bool scatters_empty_key = false;
  record_group unexplained = {};
  std::uint64_t unexplained_keys = 0;
  bool unexplained_has_ended = false;  // This and the next mean the same as for a writer.
  bool unexplained_is_quiet = false;
  // These unexplained records have a key with three or more unexplained places.
  std::uint64_t scattered_records = 0;
  // The unknown writer probably wrote this many of the known writers' records.
  std::uint64_t chance_records = 0;
  std::vector<explanation> possible = {};
  std::vector<split_key> split = {};
  bool has_unread_times = false;  // The records have times, but those could not be used.

  // Returns true if only those times could tell which writer still writes.
  [[nodiscard]] bool needs_unread_times() const noexcept {
    return has_unread_times && writers.size() + (unexplained.records > 0 ? 1 : 0) > 1;
  }

  [[nodiscard]] std::uint64_t keys_split_by_json() const noexcept {
    return static_cast<std::uint64_t>(std::ranges::count_if(split, &split_key::is_respelled));
  }

  [[nodiscard]] std::uint64_t keys_split_by_schema() const noexcept {
    return static_cast<std::uint64_t>(std::ranges::count_if(
        split, [](const split_key& each) { return !each.schema_ids.empty(); }));
  }
  // Returns the writer that the others should agree with, or null. It prefers writers that hash
  // keys and still write, then the highest count, and then the most records.
  [[nodiscard]] const topic_writer* leader() const noexcept;
};

struct audit_request {
  partition_count count;
  std::vector<partitioner> own = {};
  bool has_registry = false;
};

[[nodiscard]] audit_result audit(const key_places& places, const audit_request& request);

}  // namespace keyway
