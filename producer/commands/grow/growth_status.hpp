#pragma once

#include "commands/grow/stragglers.hpp"
#include "kafka/growth/early_readers.hpp"
#include "kafka/growth/growing_topic.hpp"

namespace keyway {

// What one group has done, as its commits and its members show it.
struct group_progress {
  std::string name;
  std::optional<std::size_t> members;  // none if the cluster does not tell
  // For each old partition, to the barrier; or before there is one, to its end.
  std::vector<std::int64_t> offsets_to_go;
  std::optional<keys_at_risk> read_early = {};  // if it read new partitions before it should have
  std::vector<std::int32_t> unowned = {};       // that have records for it, while it is running
  // New partitions on which it has no commit, so that `latest` would skip their records.
  std::vector<std::int32_t> unstarted = {};
  bool has_unstarted_records = false;
  bool is_ignored = false;

  [[nodiscard]] std::uint64_t total() const noexcept;
  [[nodiscard]] bool is_stopped() const noexcept { return members == 0; }
};

enum class problem_kind : std::uint8_t {
  other_count,
  recreated,
  missed_time,
  stragglers,
  no_hold,
  added_late,
  not_drained,
  compacted,
  below_min_insync,
  unreplicated_barrier,
  unreachable_barrier,
  groups_unseen,
  read_early,
  unowned_partitions,
  may_skip
};

struct growth_problem {
  problem_kind kind;
  const group_progress* group = nullptr;  // of the last three kinds
};

struct growth_status {
  std::string topic;
  std::int32_t count = 0;
  std::int64_t seen_at = 0;
  std::optional<growth_terms> growth = {};  // the last
  bool is_recreated = false;                // the topic's id is not the growth's
  bool is_barrier_past_end = false;
  bool is_compacted = false;  // while records from before the growth are left
  std::vector<std::int32_t> below_min_in_sync = {};  // before the seal
  std::vector<group_progress> groups = {};           // the farthest first
  std::vector<std::string> share_groups = {};        // whose progress is not followed
  std::optional<std::string> groups_gap = {};        // why some groups may be missing
  std::optional<stragglers> late = {};               // if they were looked for
  std::vector<std::string> notes = {};

  [[nodiscard]] bool has_missed_its_time() const noexcept;
  // What was not as the protocol needs it. They point into `groups`.
  [[nodiscard]] std::vector<growth_problem> problems() const;
};

// It looks for stragglers if it has the partitioner: a library's name in a record is never loaded.
[[nodiscard]] growth_status status_of(growing_topic& topic, const partitioner* source,
                                      const std::set<std::string>& ignored_groups);

}  // namespace keyway
