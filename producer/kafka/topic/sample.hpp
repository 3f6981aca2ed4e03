// Chooses the recent records of a topic that stand for the whole topic.
#pragma once

#include "kafka/topic/bounds.hpp"

namespace keyway {

// Searches for the time from which a topic has `most_offsets` offsets. It sends no request itself,
// so that a caller can ask about many topics at once.
class sample_search {
 public:
  // `whole` has one range for each partition. Times are in milliseconds since 1970.
  sample_search(std::vector<offset_range> whole, std::uint64_t most_offsets, std::int64_t now);

  // Returns the time to ask about, or none if the search is over.
  [[nodiscard]] std::optional<std::int64_t> next_time() const;
  // `firsts` has each range's first offset at or after that time, or a negative number if none.
  void take(std::int64_t time, std::span<const std::int64_t> firsts);
  // One timestamp that is far ahead makes its partition start too early, and so look busy. So once
  // the search is over, a few records must confirm it. Returns where they are, if any are needed.
  [[nodiscard]] std::optional<offset_range> probe() const;
  void take_probed(const record_view& record) noexcept;
  // If the probe fails, each partition's share of the sample is its share of the whole.
  [[nodiscard]] std::vector<offset_range> ranges() const;

 private:
  std::vector<offset_range> whole_;
  std::int64_t confirming_votes_ = 0;
  std::vector<offset_range> ranges_;
  std::uint64_t most_offsets_;
  std::int64_t now_;
  std::int64_t early_ = 0;
  std::int64_t late_;
};

// Returns the newest offsets of `whole`, which has one range for each partition. The sample has at
// most `most_offsets` offsets and about a gibibyte. All partitions start at the same time, or a
// busy partition would look like the rest.
[[nodiscard]] std::vector<offset_range> recent_sample(const topic_access& topic,
                                                      const std::vector<offset_range>& whole,
                                                      std::uint64_t most_offsets);

struct sample_choice {
  // The time is in milliseconds since 1970.
  std::optional<std::int64_t> since;
  // Without a limit, every offset is read.
  std::optional<std::uint64_t> most_offsets = 1'000'000;
};

struct topic_sample {
  std::vector<offset_range> ranges;
  bool is_whole = false;
  std::vector<std::string> notes;
};

[[nodiscard]] topic_sample sample_of(const topic_access& topic, const sample_choice& choice);

}  // namespace keyway
