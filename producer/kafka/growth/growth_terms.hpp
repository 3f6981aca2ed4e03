// Holds the fields that `grow` keeps in a growth's records, besides those that the gates read.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "findings/risks.hpp"
#include "kafka/reader/growth_log.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// A broker may hear of new partitions this much later than another broker.
inline constexpr std::chrono::milliseconds broker_lag = std::chrono::seconds(10);

// The defaults cover the default settings of the Java client and librdkafka.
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
  std::optional<std::int64_t> hold_until;  // the changeover; none for a drain
  growth_waits waits;
  bool is_external = false;                     // another tool adds the partitions
  std::optional<std::int64_t> request_ends_at;  // no request is in flight after this time
  std::optional<std::int64_t> added_at;
  std::optional<std::int64_t> sealed_at;
  std::optional<std::int64_t> drained_offsets;  // the sum of the end offsets after the drain
  std::optional<std::int64_t> early_records;    // on new partitions before the changeover
  std::optional<std::string> topic_id;
  std::set<risk_kind> forced_risks;
  // These groups had read new partitions by the seal. The names come from recorded_group().
  std::set<std::string> early_groups;
  bool is_barrier_doubtful = false;  // records may have been acknowledged above the barrier

  [[nodiscard]] static growth_terms from(const growth_state& recorded);
  [[nodiscard]] growth_state in_phase(growth_phase phase) const;

  [[nodiscard]] bool drains() const noexcept { return !hold_until; }
  // True if the topic was recreated. False also if either id is unknown.
  [[nodiscard]] bool is_of_other_topic(const std::optional<std::string>& id) const {
    return id && topic_id && id != topic_id;
  }
  [[nodiscard]] growth_way way(const std::set<std::string>& ignored_groups) const {
    return {.drains = drains(), .is_external = is_external, .ignored_groups = ignored_groups};
  }
  [[nodiscard]] std::vector<std::string> forced_names() const;
  // If partitions are added after this time, some producers may not know them at the changeover.
  [[nodiscard]] std::int64_t add_by() const noexcept;
  [[nodiscard]] bool was_added_late() const noexcept { return !drains() && added_at > add_by(); }
  // By this time, every record that was placed on the old count has arrived or failed.
  [[nodiscard]] std::int64_t seal_at() const noexcept;
};

[[nodiscard]] std::optional<growth_terms> last_not_aborted(std::vector<growth_terms> growths);

// Returns the library's name and its options. The text has no spaces, and no path of this machine.
[[nodiscard]] std::string recorded_name(const partitioner& source);

[[nodiscard]] std::string recorded_group(std::string_view group);

// Returns the spec of `source`, with the hold added if `terms` have a hold.
[[nodiscard]] std::string held_spec(const partitioner& source, const growth_terms& terms);

}  // namespace keyway
