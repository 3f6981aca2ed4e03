#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "commands/plan/key_hints.hpp"
#include "commands/plan/recommendation.hpp"
#include "commands/plan/remedies.hpp"
#include "findings/risks.hpp"
#include "findings/verdict.hpp"
#include "findings/writers.hpp"
#include "keys/key_source.hpp"
#include "placement/planner.hpp"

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

// What was seen on a cluster.
struct live_evidence {
  live_topic topic;
  placed_sample whole;    // which `grow` too would judge
  placed_sample current;  // its part since the last changeover, or else all of it
  std::optional<std::int64_t> changeover = {};
  writer_basis writer = writer_basis::assumed;
  topic_conditions conditions = {};
  std::int64_t now = 0;  // in milliseconds since 1970
};

// What `grow` would say to one change. If the question has none, that is today's count and
// partitioner.
struct growth_outlook {
  growth_facts facts;
  std::vector<growth_risk> risks;
  bool drain_would_do = false;  // no risk stops it with --drain
  // Set if `grow` must be given this --since, to leave out the records before a changeover.
  std::optional<std::int64_t> since = {};

  [[nodiscard]] bool stops(risk_kind kind) const noexcept {
    return std::ranges::any_of(risks, [&](auto& each) { return each.kind == kind && each.stops; });
  }
  [[nodiscard]] bool is_stopped() const noexcept {
    return std::ranges::any_of(risks, &growth_risk::stops);
  }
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
  // These are set only if the keys came from a cluster. Today's row is then measured.
  std::optional<live_evidence> live;
  std::vector<live_finding> findings;
  // All records were placed on a lower count, but long ago, so the producers may be in order.
  bool is_idle_since_growth = false;
  // No simulation gives what was measured of the keyless records, so none can say what they will
  // do.
  bool is_keyless_uneven = false;
  std::optional<growth_outlook> outlook;
  bool is_withheld = false;  // a change was asked about, and a finding or a risk rules it out

  [[nodiscard]] const plan_row& today() const { return rows.front(); }
  // The recommended row, unless there is none or it is better to stay.
  [[nodiscard]] const plan_row& advised() const {
    return recommended && !recommended->stay ? rows[recommended->row] : today();
  }
  // The only change asked about, or else the recommended one, or null.
  [[nodiscard]] const plan_row* asked_change() const noexcept;
  // The change to show in detail: the recommended one, or else the only one asked about, or null.
  [[nodiscard]] const plan_row* focus() const noexcept {
    return recommended ? &rows[recommended->row] : asked_change();
  }
  // Do all rows count their moves from today, and not from their own partitioner's start?
  [[nodiscard]] bool counts_from_today() const noexcept { return asked.from_spec || live; }
  [[nodiscard]] bool is_misplaced() const noexcept {
    return std::ranges::any_of(findings, is_misplacement, &live_finding::cause);
  }
  // Is today's placement that of today's partitioner?
  [[nodiscard]] bool is_writer_known() const noexcept;
  // The rows that --max-skew and --max-moved judge: those asked about, at the counts to grow to if
  // there are any. A live topic is also judged as it is, unless a growth would mend it.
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
  [[nodiscard]] decision decide(live_evidence live) const;

 private:
  [[nodiscard]] decision decide(plan_result planned, std::optional<live_evidence> live) const;
  void add_rows(std::span<scenario> scenarios, decision& made) const;

  question asked_;
  std::size_t requested_ = 0;  // candidates, of which the rest are keyway's own
  std::size_t reported_ = 0;
};

}  // namespace keyway
