#pragma once

#include "growth/growing_topic.hpp"
#include "growth/stragglers.hpp"

namespace keyway {

struct group_distance {
  std::string name;
  std::optional<std::size_t> members;  // none if the cluster does not tell
  // For each old partition, to the barrier; or before there is one, to its end.
  std::vector<std::int64_t> offsets_to_go;

  [[nodiscard]] std::uint64_t total() const noexcept;
};

struct growth_status {
  std::string topic;
  std::int32_t count = 0;
  std::int64_t seen_at = 0;
  std::optional<growth_terms> growth = {};  // the last
  std::vector<group_distance> groups = {};  // the farthest first
  std::optional<stragglers> late = {};      // if they were looked for
  std::vector<std::string> notes = {};

  [[nodiscard]] bool has_missed_its_time() const noexcept;
  // What was not as the protocol needs it, in sentences.
  [[nodiscard]] std::vector<std::string> problems() const;
};

// It looks for stragglers if it has the partitioner: a library's name in a record is never loaded.
[[nodiscard]] growth_status status_of(growing_topic& topic, const partitioner* source);

}  // namespace keyway
