#pragma once

#include "advice/decision.hpp"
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
  // Adds the topic's groups, unless the user gave some, and its rate where one is needed.
  void complete(question& asked) const;
  [[nodiscard]] key_source& open_keys(bool weighs_bytes);
  // Gives `made` what was seen, and returns notes.
  [[nodiscard]] std::vector<std::string> conclude(decision& made,
                                                  std::optional<key_type> shown_type);

 private:
  void decode_keys(std::vector<hot_key>& keys, std::optional<key_type> shown_type) const;

  topic_flags source_;
  std::optional<std::string> since_;
  std::optional<std::string> sample_;
  std::optional<std::string> watch_;
  bool reads_all_ = false;

  std::optional<bound> from_;
  std::uint64_t most_offsets_ = 1'000'000;
  std::optional<std::chrono::milliseconds> watch_time_;
  std::unique_ptr<topic_access> topic_;
  std::unique_ptr<topic_keys> keys_;
  live_topic seen_;
  std::vector<std::string> notes_;
};

}  // namespace keyway
