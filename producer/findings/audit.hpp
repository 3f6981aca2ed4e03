#pragma once

#include "findings/attribution.hpp"
#include "findings/split_keys.hpp"

namespace keyway {

struct topic_writer {
  partitioner source;
  partition_count count;
  std::uint64_t records = 0;      // with its likely part of those that several explain
  std::uint64_t own_records = 0;  // which no other explains
  time_span when = {};            // of those
  // When it last wrote. That is after `when` if the logs show that its timestamps are behind.
  std::int64_t active_until = -1;
  // Another took over from it, or it last wrote over an hour before the newest keyed records; and
  // it did not run beside a writer that still writes.
  bool has_ended = false;
  bool is_quiet = false;  // it has stopped, but it ran beside such a writer, so it may come back
  bool may_be_switching = false;  // another followed it, too lately to tell whether it has stopped
  std::vector<explanation> alike = {};
  std::optional<std::size_t> successor = {};  // among the writers, the one that took over

  // Whether it places keys on fewer partitions than `topic_count`, as far as the records tell.
  [[nodiscard]] bool uses_old_count(partition_count topic_count) const {
    return count < topic_count &&
           std::ranges::find(alike, topic_count, &explanation::count) == alike.end();
  }
};

struct record_group {
  std::uint64_t records = 0;
  std::vector<std::int32_t> partitions;  // rising
  time_span when;
};

// The writers', the keyless and the unexplained records add up to `records`.
struct audit_result {
  partition_count count;
  std::uint64_t records = 0;
  std::uint64_t distinct_keys = 0;
  time_span when = {};
  std::vector<topic_writer> writers = {};  // the one with the most records first
  record_group keyless = {};               // null keys, and the empty key if it is scattered
  bool scatters_empty_key = false;
  record_group unexplained = {};
  std::uint64_t unexplained_keys = 0;
  bool unexplained_has_ended = false;  // as for a writer
  bool unexplained_is_quiet = false;
  std::uint64_t scattered_records = 0;  // unexplained ones whose key has three such places or more
  std::uint64_t chance_records = 0;     // of the writers', likely written by what is unexplained
  std::vector<explanation> possible = {};
  std::vector<split_key> split = {};

  // Who to agree with: of those that hash keys and still write, the one on the highest count with
  // the most records. Null if there is none.
  [[nodiscard]] const topic_writer* leader() const noexcept;
};

struct audit_request {
  partition_count count;
  std::vector<partitioner> own = {};
  bool has_registry = false;
};

[[nodiscard]] audit_result audit(const key_places& seen, const audit_request& request);

}  // namespace keyway
