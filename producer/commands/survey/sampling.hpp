// Chooses and reads the newest records of many topics, within one budget.
#pragma once

#include "commands/survey/observation.hpp"

namespace keyway {

// Returns the highest level at which the wants, each cut to that level, add up to `budget` or less.
[[nodiscard]] std::uint64_t fair_share(std::vector<std::uint64_t> wants, std::uint64_t budget);

struct sample_plan {
  watched_topic* watched;
  std::vector<offset_range> ranges = {};  // There is one for each partition.
  std::uint64_t bytes_per_offset = 100;
  bool is_whole = false;
  bool is_cut_by_budget = false;
};

// Returns a plan for each topic, in order.
[[nodiscard]] std::vector<sample_plan> plan_samples(cluster_reader& cluster,
                                                    std::span<watched_topic> topics,
                                                    std::uint64_t most_offsets,
                                                    const progress_handler& on_progress);

// A sample keeps each record's key and place, and not its value.
class record_sample {
 public:
  explicit record_sample(const sample_plan& plan);

  // Throws too_many_keys.
  void add(std::int32_t partition, const record_view& record);
  // This is for a record that is read only to learn whether a group's lag holds one.
  void note(std::int32_t partition, std::int64_t offset);

  [[nodiscard]] std::uint64_t records() const noexcept { return records_.size(); }
  [[nodiscard]] const std::shared_ptr<key_places>& places() const noexcept { return places_; }
  [[nodiscard]] std::shared_ptr<key_places> places_since(std::int64_t time) const;
  // Returns -1 if no record was seen on the partition.
  [[nodiscard]] std::int64_t last_record(std::int32_t partition) const {
    return last_records_[static_cast<std::size_t>(partition)];
  }

 private:
  struct entry {
    std::int64_t offset;
    std::int64_t timestamp;
    std::uint64_t bytes;
    key_id key;
    std::int32_t partition;
  };

  std::size_t memory_;
  std::shared_ptr<key_places> places_;
  std::vector<entry> records_;
  std::vector<std::int64_t> last_records_;
};

// Returns how many of the first plans to read together, so that their samples fit in memory.
[[nodiscard]] std::size_t next_wave(std::span<const sample_plan> plans);

// Returns a sample for each plan. It is whole unless its topic has a failure.
[[nodiscard]] std::vector<record_sample> read_samples(cluster_reader& cluster,
                                                      std::span<const sample_plan> plans,
                                                      const std::function<void()>& on_tick);

// Says whether a group that has committed `begin` has a record left before `end`.
[[nodiscard]] bool has_record_left(const record_sample& sample, std::int32_t partition,
                                   std::int64_t begin, std::int64_t end);

}  // namespace keyway
