// Finds how far a growth and its consumer groups have come, and what has gone wrong.
#pragma once

#include "commands/grow/stragglers.hpp"
#include "kafka/growth/early_readers.hpp"
#include "kafka/growth/growing_topic.hpp"

namespace keyway {

// keyway judges a group only by its committed offsets and its members.
struct group_progress {
  std::string name;
  std::optional<std::size_t> members;  // none if the cluster does not tell
  // Each old partition has its distance to the barrier. Before the seal, the distance is to its
  // end.
  std::vector<std::int64_t> offsets_to_go;
  std::optional<keys_at_risk> read_early = {};  // if it read new partitions before it should have
  std::vector<std::int32_t> unowned = {};       // partitions with unread records and no owner
  // The group has no commit on these new partitions, so `latest` would skip their records.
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
  unchecked,
  groups_unseen,
  read_early,
  unowned_partitions,
  may_skip
};

struct growth_problem {
  problem_kind kind;
  const group_progress* group = nullptr;  // set only for the last three kinds
};

struct growth_status {
  std::string topic;
  std::string state_topic = {};
  std::int32_t count = 0;
  std::int64_t seen_at = 0;
  std::optional<growth_terms> growth = {};  // the latest growth
  bool is_recreated = false;                // the topic's id is not the growth's
  bool is_barrier_past_end = false;
  bool is_compacted = false;  // while records from before the growth are left
  std::vector<std::int32_t> below_min_in_sync = {};  // before the seal
  std::vector<std::string> unanswered = {};          // why those two could not be checked
  std::vector<group_progress> groups = {};           // the farthest first
  std::vector<std::string> share_groups = {};        // whose progress is not followed
  std::optional<std::string> groups_gap = {};        // why some groups may be missing
  std::optional<stragglers> late = {};               // if they were looked for
  std::vector<std::string> notes = {};

  [[nodiscard]] bool has_missed_its_time() const noexcept;
  // The results point into `groups`.
  [[nodiscard]] std::vector<growth_problem> problems() const;
};

// It looks for stragglers only if `source` is given, because keyway never loads a library that a
// record names.
[[nodiscard]] growth_status status_of(growing_topic& topic, const partitioner* source,
                                      const std::set<std::string>& ignored_groups);

}  // namespace keyway
