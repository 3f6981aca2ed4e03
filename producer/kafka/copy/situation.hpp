// Looks at a copy's topics and groups, and refuses a copy that cannot be made. It changes nothing.
#pragma once

#include "kafka/client/group_admin.hpp"
#include "kafka/copy/copy_order.hpp"
#include "kafka/copy/progress_topic.hpp"
#include "kafka/copy/target_settings.hpp"

namespace keyway {

struct source_facts {
  std::unique_ptr<topic_access> topic;
  topic_settings settings;
  offset_list starts = {};
  offset_list ends = {};
  // Each is a sealed growth's barrier, with an offset for every partition. The oldest is first.
  std::vector<offset_list> barriers = {};
  std::string unread_growths = {};  // This says why the state topic could not be read.

  [[nodiscard]] int replicas() const;
};

// Throws std::runtime_error if a growth of the source is under way.
[[nodiscard]] source_facts inspect_source(const copy_order& order);

struct target_facts {
  std::unique_ptr<topic_access> topic;  // This is null if the target does not exist.
  // This is the copy that a run would continue.
  std::optional<copy_state> earlier = {};
};

// `stored` is the last state in the progress topic. Throws std::runtime_error if the target is not
// empty and is not this copy, or if it cannot be created or continued.
[[nodiscard]] target_facts inspect_target(const copy_order& order, const source_facts& source,
                                          std::optional<copy_state> stored);

[[noreturn]] void refuse_other_records(const copy_order& order, const std::string& evidence);

// Creates the topic, unless it exists. With `only_validates`, it returns whether the topic exists.
bool create_unless_present(const source_facts& source, const std::string& topic,
                           partition_count count, const setting_list& settings, int replicas,
                           bool only_validates = false);

}  // namespace keyway
