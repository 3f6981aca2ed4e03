// Describes what a survey found. The reports print this, and the exit status comes from it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "placement/placement.hpp"

namespace keyway {

// An error means that records are unread or out of order now.
enum class severity : std::uint8_t { info, warning, error };
inline constexpr std::array<std::string_view, 3> severity_names{"info", "warning", "error"};

[[nodiscard]] constexpr std::string_view name_of(severity level) noexcept {
  return severity_names[static_cast<std::size_t>(level)];
}

inline constexpr std::string_view not_read_kind = "not_read";

struct survey_finding {
  std::string kind;
  severity level = severity::info;
  std::string text;       // This is printable.
  std::string next = {};  // This is a command, or empty.
  // This is the name under which `plan -b` reports the same finding.
  std::optional<std::string> cause = {};
  std::optional<std::string> group = {};
  std::optional<std::string> other_topic = {};
  std::optional<double> missed_share = {};
  std::optional<std::int32_t> partitions_needed = {};
};

struct group_row {
  std::string name;
  std::optional<std::size_t> members;
  std::uint64_t lag = 0;
  bool is_lag_a_lower_bound = false;
};

enum class topic_status : std::uint8_t { error, not_read, warning, healthy, empty };
inline constexpr std::array<std::string_view, 5> topic_status_names{"error", "not_read", "warning",
                                                                    "healthy", "empty"};

struct topic_row {
  std::string name;
  std::optional<std::int32_t> partitions = {};
  std::optional<double> rate = {};  // This is in offsets a second.
  std::vector<group_row> groups = {};
  std::vector<survey_finding> findings = {};  // The most severe is first.
  // If no record was judged, this says why in a word or two.
  std::string unread_reason = {};
  bool is_empty = false;
  // The rest come from the sample.
  std::vector<std::uint64_t> records_per_partition = {};
  std::string writer = {};
  std::optional<hot_key> hottest = {};
  std::uint64_t distinct_keys = 0;

  [[nodiscard]] bool is_read() const noexcept { return !records_per_partition.empty(); }
  [[nodiscard]] std::uint64_t sampled_records() const noexcept;
  [[nodiscard]] std::optional<double> busiest_over_mean() const noexcept;
  [[nodiscard]] std::optional<double> hottest_share() const noexcept;
  [[nodiscard]] std::uint64_t lag() const noexcept;
  [[nodiscard]] topic_status status() const noexcept;
};

// Kafka enforces no limit. This is the most that its project has advised.
inline constexpr std::uint64_t advised_replicas_per_broker = 4000;

// These count every topic that this user may describe, including those that were left out.
struct cluster_size {
  std::uint64_t topics = 0;
  std::uint64_t partitions = 0;
  std::map<std::int32_t, std::uint64_t> replicas_per_broker;
};

struct survey_result {
  std::string brokers;
  cluster_size size;
  std::vector<topic_row> topics;         // The worst is first.
  std::vector<survey_finding> findings;  // These are about the cluster as a whole.
  std::uint64_t internal_topics_left_out = 0;
  std::uint64_t records_read = 0;
  std::uint64_t bytes_read = 0;
  std::int64_t finished_at = 0;  // This is in milliseconds since 1970.
  double seconds = 0;
  bool omits_secrets = false;  // The printed commands lack the user's -X or --token-command.

  void put_worst_first();
  [[nodiscard]] std::uint64_t count(topic_status status) const noexcept;
  // A check also fails on whatever should have been read and was not, since that could hide a
  // fault.
  [[nodiscard]] std::uint64_t failures_at(severity level) const noexcept;
};

}  // namespace keyway
