// Answers a question with figures, findings and a recommendation. It reads no flags and prints
// nothing.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "commands/plan/conclusion.hpp"
#include "commands/plan/key_hints.hpp"
#include "commands/plan/recommendation.hpp"
#include "commands/plan/remedies.hpp"
#include "findings/live_evidence.hpp"
#include "keys/key_source.hpp"
#include "placement/key_table.hpp"

namespace keyway {

// These are what a group needs to keep up, with the headroom.
struct group_needs {
  std::size_t group = 0;
  // This is the advised partitioner. A fit suits only one count, so it is left without its new
  // step.
  std::string spec;
  // This is the smallest sufficient count that was tried, from today's count up. It is empty if no
  // count was sufficient.
  std::optional<partition_count> partitions;
  std::uint32_t consumers = 0;
  bool hottest_key_is_too_much = false;
};

// An outlook is what `grow` would say about one change. If the question has no change, it is about
// today's count and partitioner.
struct growth_outlook {
  growth_facts facts;
  std::vector<growth_risk> risks;
  bool drain_would_do = false;  // No risk stops the growth with --drain.
  // If this is set, `grow` needs it as --since, to leave out the records before a changeover.
  std::optional<std::int64_t> since = {};

  [[nodiscard]] bool stops(risk_kind kind) const noexcept {
    return std::ranges::any_of(risks, [&](auto& each) { return each.kind == kind && each.stops; });
  }
  [[nodiscard]] bool is_stopped() const noexcept {
    return std::ranges::any_of(risks, &growth_risk::stops);
  }
};

struct decision {
  question request;
  stream_summary stream;
  std::vector<plan_row> rows;  // Today's row is first. The others follow by partitioner and count.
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
  // The keyless records are less even than any simulation, so the other rows cannot predict them.
  bool is_keyless_uneven = false;
  std::optional<growth_outlook> outlook;
  std::vector<breach> breaches;
  conclusion_kind conclusion = conclusion_kind::well;
  bool suggests_balance =
      false;                 // The user gave no count to grow to, and a fit could cure the skew.
  bool is_withheld = false;  // A finding or a risk rules out the requested change.

  [[nodiscard]] const plan_row& today() const { return rows.front(); }
  // Returns the recommended row, or today's row if there is none or it is better to stay.
  [[nodiscard]] const plan_row& advised() const {
    return recommended && !recommended->stay ? rows[recommended->row] : today();
  }
  // With --balance, the rows of today's partitioner are there only for comparison.
  [[nodiscard]] bool is_asked_for(const plan_row& row) const noexcept {
    return !row.is_alternative && !(request.balances && row.is_todays_partitioner);
  }
  // Returns the only requested change, or else the recommended change, or else null.
  [[nodiscard]] const plan_row* requested_change() const noexcept;
  // Returns the change to show in detail: the recommended change, or else the only requested
  // change, or else null.
  [[nodiscard]] const plan_row* focus() const noexcept {
    return recommended ? &rows[recommended->row] : requested_change();
  }
  // If this is false, each row counts its moves from its own partitioner at the starting count.
  [[nodiscard]] bool counts_from_today() const noexcept { return request.from || live; }
  [[nodiscard]] bool is_misplaced() const noexcept {
    return std::ranges::any_of(findings, is_misplacement, &live_finding::cause);
  }
  // This is true if the skew has a cause that the operator can act on.
  [[nodiscard]] bool is_skewed() const noexcept;
  // This is true if today's partitioner explains where the records are.
  [[nodiscard]] bool is_writer_known() const noexcept;
};

// Reads the keys once, and compares the user's options with those that keyway adds.
[[nodiscard]] decision decide(question request, key_source& keys,
                              std::optional<live_evidence> live = {});
[[nodiscard]] decision decide(question request, live_evidence live);

}  // namespace keyway
