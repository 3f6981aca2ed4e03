// Takes a copy over from any earlier run, or begins it.
#pragma once

#include "kafka/copy/situation.hpp"

namespace keyway {

struct copy_partitioners {
  partitioner placer;
  std::optional<partitioner> today;  // This places the source's keys, as far as is known.
};

// `find` returns the partitioners for a new copy. An earlier copy keeps those that it recorded.
[[nodiscard]] copy_partitioners partitioners_for(const copy_order& order,
                                                 const std::optional<copy_state>& earlier,
                                                 const std::function<copy_partitioners()>& find);

// Returns the last state in the progress topic, and changes nothing.
[[nodiscard]] std::optional<copy_state> stored_state(const copy_order& order);

struct open_copy {
  std::unique_ptr<transaction_writer> writer;
  progress_topic progress;
  std::unique_ptr<topic_access> target;
  copy_state state;
  copy_partitioners partitioners;
  std::size_t batch_bytes;

  void save() {
    progress.commit(*writer, state);
    state.marks.clear();
  }
};

// Fences any other run. It creates the progress topic and the target if they are missing.
[[nodiscard]] open_copy start_copy(const copy_order& order, const source_facts& source,
                                   const target_facts& first_look,
                                   const copy_partitioners& partitioners);

}  // namespace keyway
