// Gives a stopped group the offsets on the copy at which it skips nothing.
#pragma once

#include "kafka/copy/situation.hpp"

namespace keyway {

[[nodiscard]] inline bool is_running(const topic_group& group) {
  return group.members && !group.members->names.empty();
}

// Returns the groups that the order names. Throws std::runtime_error if one has never committed an
// offset on the source.
[[nodiscard]] std::vector<topic_group> groups_to_move(const topic_access& source,
                                                      const copy_order& order);

[[nodiscard]] std::vector<std::string> running_among(const std::vector<topic_group>& groups,
                                                     const copy_state& state);
[[noreturn]] void refuse_running(const std::vector<std::string>& groups);

// Returns true if a group with these commits has had every record before the mark. Where a group
// has no commit, it has had nothing.
[[nodiscard]] bool has_passed(const offset_list& commits, const copy_mark& mark);

struct moved_group {
  std::string name;
  std::uint64_t unread = 0;  // The group has yet to receive this many records for the first time.
  std::uint64_t repeats = 0;
  // An earlier run moved the group, and it has since been started again. It was left alone.
  bool has_gone_on = false;
};

// The copy must be finished. The move is noted in `state`.
[[nodiscard]] moved_group move_group(const topic_group& group, const topic_access& source,
                                     const progress_topic& progress, copy_state& state,
                                     const copy_order& order);

}  // namespace keyway
