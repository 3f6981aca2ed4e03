// What `grow` keeps in a growth's records besides what the gates read.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "findings/risks.hpp"
#include "kafka/reader/growth_log.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// The defaults cover those of Java and librdkafka.
struct growth_waits {
  // librdkafka refreshes every five minutes, and skips a turn if it is disconnected just then.
  std::chrono::milliseconds metadata_refresh = std::chrono::minutes(11);
  std::chrono::milliseconds clock_skew = std::chrono::seconds(10);
  std::chrono::milliseconds delivery_timeout = std::chrono::minutes(5);

  friend bool operator==(const growth_waits&, const growth_waits&) = default;
};

// Times are in milliseconds since 1970.
struct growth_terms {
  growth_state state;
  std::string partitioner;                 // as recorded_name() gives it
  std::optional<std::int64_t> base;        // of `elastic`
  std::optional<std::int64_t> hold_until;  // none if producers stop instead
  growth_waits waits;
  bool is_external = false;  // another tool adds the partitions
  std::optional<std::int64_t>
      request_ends_at;  // after which no request for partitions is under way
  std::optional<std::int64_t> added_at;
  std::optional<std::int64_t> sealed_at;
  std::optional<std::int64_t> drained_offsets;  // the sum of the ends, once groups had caught up
  std::optional<std::int64_t> early_records;    // on new partitions before the hold's end
  std::optional<std::string> topic_id;
  std::set<risk_kind> forced_risks;
  // Those that had read new partitions by the seal, as recorded_group() gives them.
  std::set<std::string> early_groups;
  bool is_barrier_doubtful = false;  // records may have been acknowledged above it

  [[nodiscard]] static growth_terms from(const growth_state& recorded);
  [[nodiscard]] growth_state in_phase(growth_phase phase) const;

  [[nodiscard]] bool drains() const noexcept { return !hold_until; }
  // Partitions that are added later may not be known to every producer when the hold ends.
  [[nodiscard]] std::int64_t add_by() const noexcept;
  [[nodiscard]] bool was_added_late() const noexcept { return !drains() && added_at > add_by(); }
  // By then every record that was placed on the old count has arrived or failed.
  [[nodiscard]] std::int64_t seal_at() const noexcept;
};

[[nodiscard]] std::optional<growth_terms> last_not_aborted(std::vector<growth_terms> growths);

// The library's name and its options, without spaces, and the same on every machine.
[[nodiscard]] std::string recorded_name(const partitioner& source);

[[nodiscard]] std::string recorded_group(std::string_view group);

// The spec with the hold of `terms`, if they have one.
[[nodiscard]] std::string held_spec(const partitioner& source, const growth_terms& terms);

}  // namespace keyway
