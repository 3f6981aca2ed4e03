// These flags choose the partitions and offsets that `scan` reads.
#pragma once

#include "cli/command.hpp"
#include "commands/scan/record_filter.hpp"
#include "kafka/topic/bounds.hpp"

namespace keyway {

class range_flags {
 public:
  [[nodiscard]] std::vector<argument> arguments();

  // Checks the flags without connecting. `keys` are the keys that the scan looks for.
  void load(const std::vector<std::string>& keys);
  [[nodiscard]] std::vector<offset_range> ranges(const topic_access& topic) const;

  // Returns the timestamps that a record may have, which is all of them without --by-timestamp.
  [[nodiscard]] time_window own_times() const;

  // Returns the flags for a checkpoint's digest, under the rule of search_flags::words().
  [[nodiscard]] std::vector<std::string> words() const;

 private:
  [[nodiscard]] std::vector<std::int32_t> chosen_partitions(partition_count count) const;
  [[nodiscard]] std::vector<std::int32_t> homes_of_keys(partition_count count) const;

  std::vector<std::string> partitions_;
  std::optional<std::string> from_;
  std::optional<std::string> until_;
  std::optional<std::string> shard_;
  std::vector<std::string> specs_;
  std::vector<std::string> counts_;

  std::vector<std::string> keys_;
  std::optional<bound> first_;
  std::optional<bound> last_;
  bool is_by_timestamp_ = false;
  shard own_;
};

}  // namespace keyway
