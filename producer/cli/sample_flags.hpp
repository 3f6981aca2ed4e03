// Reads the flags that choose which records of a live topic to sample.
#pragma once

#include "cli/command.hpp"
#include "kafka/topic/sample.hpp"

namespace keyway {

class sample_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  [[nodiscard]] bool is_given() const noexcept { return since_ || sample_ || reads_all_; }
  [[nodiscard]] sample_choice choice() const;

 private:
  std::optional<std::string> since_;
  std::optional<std::string> sample_;
  bool reads_all_ = false;
};

}  // namespace keyway
