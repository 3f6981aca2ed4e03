// Loads and saves the file of --checkpoint, which belongs to one search of one topic.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "commands/scan/checkpoint.hpp"
#include "commands/scan/record_filter.hpp"

namespace keyway {

class checkpoint_file {
 public:
  // Throws std::invalid_argument if the file cannot be written, or is not a checkpoint of this
  // search. Throws topic_replaced if the topic has been recreated since the file was written.
  checkpoint_file(std::string path, const topic_access& topic,
                  const std::vector<std::string>& search_words);

  // Returns the checkpoint that an earlier run left.
  [[nodiscard]] const std::optional<checkpoint>& earlier() const noexcept { return earlier_; }
  // Tells `wanted` which of its fields the earlier run found.
  void restore(const search& wanted) const;

  // Stores the landmark of a topic that has no id.
  void keep(const std::optional<landmark>& mark) { state_.mark = mark; }
  // Replaces the file whole, once all that was printed is on disk.
  void save(const scan_account& account, const search& wanted);
  [[nodiscard]] bool is_due() const noexcept;

 private:
  std::string path_;
  checkpoint state_;
  std::optional<checkpoint> earlier_;
  std::chrono::steady_clock::time_point saved_;
};

}  // namespace keyway
