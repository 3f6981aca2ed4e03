#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "advice/key_hints.hpp"
#include "advice/recommendation.hpp"
#include "advice/remedies.hpp"
#include "advice/verdict.hpp"
#include "analysis/live_topic.hpp"
#include "keys/key_source.hpp"

namespace keyway {

// What it takes for a group with a rate to keep up, under the advised partitioner and with
// headroom.
struct group_needs {
  std::size_t group = 0;
  // The smallest count tried that will do, from today's up. None if no count tried will.
  std::optional<partition_count> partitions;
  std::uint32_t consumers = 0;
  bool hottest_key_is_too_much = false;
};

// The answer to a question.
struct decision {
  question asked;
  stream_summary stream;
  std::vector<plan_row> rows;  // today first; then by partitioner, and by count
  verdict skew;
  std::vector<remedy> remedies;
  std::optional<recommendation> recommended;
  std::vector<group_needs> needs;
  key_hints hints;
  std::unique_ptr<key_table> keys;
  std::optional<live_topic> live;  // if the keys came from a cluster

  [[nodiscard]] const plan_row& today() const { return rows.front(); }
  // The recommended row, unless there is none or it is better to stay.
  [[nodiscard]] const plan_row& advised() const {
    return recommended && !recommended->stay ? rows[recommended->row] : today();
  }
  // The change to show in detail: the only one asked about, or else the recommended one, or null.
  [[nodiscard]] const plan_row* focus() const noexcept;
  // The rows that --max-skew and --max-moved judge: those asked about, at the counts to grow to if
  // there are any.
  [[nodiscard]] std::vector<const plan_row*> proposals() const;
};

// Loads the partitioners, so that a bad spec is refused before any input is read.
class advisor {
 public:
  explicit advisor(question asked);

  [[nodiscard]] const std::vector<candidate>& candidates() const noexcept {
    return asked_.run.candidates;
  }

  // Reads the keys once.
  [[nodiscard]] decision decide(key_source& keys) const;

 private:
  question asked_;
  std::size_t requested_ = 0;  // candidates, of which the rest are keyway's own
  std::size_t reported_ = 0;
};

}  // namespace keyway
