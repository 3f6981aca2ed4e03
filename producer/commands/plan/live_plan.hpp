// Does the cluster's part of `plan -b`: its flags, the sample and the watch.
#pragma once

#include "base/progress.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "commands/plan/decision.hpp"

namespace keyway {

class live_plan {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Checks the flags without connecting. Returns false if they name no broker.
  [[nodiscard]] bool load(bool needs_cluster);

  // Call the next four functions in this order.
  [[nodiscard]] partition_count connect(const std::string& topic);
  // Reads and audits a sample, and then watches the topic's rates and groups.
  [[nodiscard]] live_evidence observe(const question& flags, const progress_handler& on_progress);
  // Returns the user's question with what the cluster adds: today's partitioner, the groups unless
  // the user gave some, and the topic's rate if a group needs it.
  [[nodiscard]] question question_for(question request, const live_evidence& live) const;
  // This one also serves a plan of files, which has no partitions.
  void decode_keys(stream_summary& stream, std::span<live_partition> partitions,
                   const std::string& topic, std::optional<key_type> shown_type);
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
