#pragma once

#include "advice/decision.hpp"
#include "cli/sample_flags.hpp"
#include "cli/topic_flags.hpp"
#include "growth/progress.hpp"
#include "scan/topic_keys.hpp"

namespace keyway {

// `plan -b`: the topic in place of KEYS, and the cluster in place of flags.
class live_plan {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Checks the flags, and connects to nothing. False if they name no broker.
  [[nodiscard]] bool load();

  // The steps, in order.
  [[nodiscard]] partition_count connect(const std::string& topic);
  void watch(const progress_handler& on_progress);
  // By an audit of the newest keys. `is_named` if the specs are the user's and not the default.
  void find_todays_partitioner(question& asked, bool is_named, const progress_handler& on_progress);
  // Adds the topic's groups, unless the user gave some, and its rate where one is needed.
  void complete(question& asked) const;
  [[nodiscard]] key_source& open_keys(bool weighs_bytes);
  // Gives `made` what was seen, and returns notes.
  [[nodiscard]] std::vector<std::string> conclude(decision& made,
                                                  std::optional<key_type> shown_type);

 private:
  topic_flags source_;
  sample_flags sample_;
  std::optional<std::string> watch_;

  sample_choice choice_;
  std::optional<std::chrono::milliseconds> watch_time_;
  std::unique_ptr<topic_access> topic_;
  std::unique_ptr<topic_keys> keys_;
  live_topic seen_;
  std::vector<std::string> notes_;
};

}  // namespace keyway
