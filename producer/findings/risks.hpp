// Judges what can go wrong in a growth. `plan`, `grow` and the growth itself use the same rules.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "findings/audit.hpp"
#include "placement/order_probe.hpp"

namespace keyway {

// The state topic should have this many replicas, if the cluster has enough brokers.
inline constexpr std::size_t state_topic_replicas = 3;

struct streams_application {
  std::string group;
  std::vector<std::string> internal_topics;
};

// These facts about a topic do not depend on the new partition count.
struct topic_conditions {
  std::string name;
  std::vector<std::int32_t> brokers = {};
  bool is_compacted = false;
  std::size_t min_in_sync = 1;
  std::vector<std::int32_t> below_min_in_sync = {};
  std::vector<streams_application> streams = {};  // that read the topic, or have it as internal
  std::vector<std::string> share_groups = {};
  std::string state_topic = {};
  std::vector<std::int32_t> state_replicas = {};  // empty if that topic does not exist yet

  // The rest say what could not be checked.
  std::vector<std::string> unanswered = {};      // the cause of each failed question
  std::vector<std::string> unknown_groups = {};  // which may or may not read the topic
  bool hides_log_ends = false;                   // only high watermarks can be asked for

  [[nodiscard]] std::size_t wanted_state_replicas() const noexcept {
    return std::min(state_topic_replicas, brokers.size());
  }
};

// These facts compare one partitioner and one new count with the topic's records.
struct change_facts {
  partitioner source;
  growth_step step;
  bool keeps_order = false;
  // This rule names new partitions, but the sample does not show its keys where the hold puts them.
  std::optional<std::string> unsettled_rule = {};
  // If order is not kept, either of these would keep it. Adopting that `elastic` moves no key.
  std::optional<std::string> elastic_spec = {};
  std::optional<partition_count> safe_count = {};
  std::vector<std::string> foreign_writers = {};  // that still write, as "SPEC on N partitions"
  std::vector<std::string> stale_writers = {};    // that still write, and on an old count
  std::vector<std::string> past_writers = {};     // that seem to have stopped
  std::optional<std::string> fitting_spec = {};   // that agrees with the topic's only writer
  bool is_ruled_out = false;  // by keys that are too few to show what placed them instead
  std::uint64_t unexplained_records = 0;
  bool has_unknown_writer = false;  // those are more than strays, and their writer has not ended
  bool is_keyless = false;          // the sample has records, and none has a key

  [[nodiscard]] bool places_todays_keys() const noexcept {
    return foreign_writers.empty() && stale_writers.empty() && !is_ruled_out && !has_unknown_writer;
  }
};

// True if there are unexplained records, but only a handful, such as a test record or a heartbeat.
[[nodiscard]] bool has_only_strays(const audit_result& written) noexcept;

// True if more than a handful of records are unexplained, and their writer has not stopped.
[[nodiscard]] bool has_unknown_writer(const audit_result& written) noexcept;

// Both times are in milliseconds since 1970.
struct topic_times {
  std::int64_t now = 0;
  std::int64_t last_sealed = -1;  // until then, a writer was right to use an old count
};

// `places` must be what the audit `written` read.
[[nodiscard]] change_facts assess_change(const partitioner& source, growth_step step,
                                         const audit_result& written, const key_places& places,
                                         topic_times times);

// The operator chooses these.
struct growth_way {
  bool drains = false;
  bool is_external = false;
  std::set<std::string> ignored_groups = {};
};

struct growth_facts {
  topic_conditions topic;
  change_facts change;
  growth_way way = {};
  std::optional<std::string> refusal = {};  // the cluster's, if it was asked to add the partitions
};

enum class risk_kind : std::uint8_t {
  refused,
  compacted,
  streams,
  share_groups,
  below_min_insync,
  state_replicas,
  unchecked,
  order,
  mixed_partitioners,
  stale_count,
  unexplained,
  past_partitioners,
  high_watermarks,
  // Nothing on a cluster shows these, so every growth has them.
  latest_consumers,
  other_producers,
  managed_topic
};
inline constexpr std::array<std::string_view, 16> risk_names{"refused",
                                                             "compacted",
                                                             "streams",
                                                             "share_groups",
                                                             "below_min_insync",
                                                             "state_replicas",
                                                             "unchecked",
                                                             "order",
                                                             "mixed_partitioners",
                                                             "stale_count",
                                                             "unexplained",
                                                             "past_partitioners",
                                                             "high_watermarks",
                                                             "latest_consumers",
                                                             "other_producers",
                                                             "managed_topic"};

struct growth_risk {
  risk_kind kind;
  bool stops = false;  // the growth, unless it is forced

  [[nodiscard]] std::string_view name() const noexcept {
    return risk_names[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] bool was_observed() const noexcept { return kind < risk_kind::latest_consumers; }
};

// The risks that stop the growth come first.
[[nodiscard]] std::vector<growth_risk> risks_of(const growth_facts& facts);

}  // namespace keyway
