#pragma once

#include "base/progress.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "commands/plan/decision.hpp"

namespace keyway {

// `plan -b`: the topic in place of KEYS, and the cluster in place of flags.
class live_plan {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Checks the flags, and connects to nothing. False if they name no broker.
  [[nodiscard]] bool load();

  // The steps, in order.
  [[nodiscard]] partition_count connect(const std::string& topic);
  // Reads and audits the sample, and tells `asked` which partitioner is in use. `is_named` if its
  // specs are the user's and not the default.
  [[nodiscard]] live_evidence read(question& asked, bool is_named,
                                   const progress_handler& on_progress);
  // Adds the rates, the groups and the topic's conditions.
  void watch(live_evidence& seen, const progress_handler& on_progress);
  // Adds the topic's groups, unless the user gave some, and its rate where one is needed.
  static void complete(question& asked, const live_topic& topic);
  void decode_keys(stream_summary& stream, live_topic& topic, std::optional<key_type> shown_type);
  [[nodiscard]] const std::vector<std::string>& notes() const noexcept { return notes_; }

 private:
  // Shortens the sample until its keys fit in `memory`.
  [[nodiscard]] std::shared_ptr<key_places> read_sample(std::size_t memory,
                                                        const progress_handler& on_progress);

  topic_flags source_;
  sample_flags sample_;
  std::optional<std::string> watch_;
  std::optional<std::string> state_topic_;
  repeatable_flags typed_;

  sample_choice choice_;
  std::optional<std::chrono::milliseconds> watch_time_;
  std::unique_ptr<topic_access> topic_;
  topic_sample sampled_;
  std::vector<std::string> notes_;
};

}  // namespace keyway
