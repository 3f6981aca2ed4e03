// Declares single tries at questions about many topics. cluster_reader.hpp adds retries and limits.
#pragma once

#include <span>

#include "kafka/client/group_finder.hpp"
#include "kafka/reader/state_topic.hpp"
#include "kafka/topic/parallel_read.hpp"

namespace keyway {

enum class unread_cause : std::uint8_t {
  absent,
  not_describable,
  not_readable,
  deleted,
  unreachable,
  damaged,
  too_large,
  not_judged,
  over_budget
};

struct unread_topic {
  unread_cause cause;
  std::string detail = {};
};

struct cluster_topic {
  std::string name;
  // The partition count never changes, even if the topic grows meanwhile.
  topic_description layout = {.count = partition_count(1)};
  bool has_layout = false;
  // Once this is set, nothing more is asked about the topic.
  std::optional<unread_topic> failure = {};
};

struct topic_job {
  explicit topic_job(cluster_topic& subject) : topic(&subject) {}

  cluster_topic* topic;
  // These say why the last try failed.
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::string cause;

  void fail(rd_kafka_resp_err_t code, std::string words) {
    error = code;
    cause = std::move(words);
  }
};

struct offsets_job : topic_job {
  offsets_job(cluster_topic& subject, std::int64_t when) : topic_job(subject), time(when) {}

  // This means the same as in try_offsets_at().
  std::int64_t time;
  std::vector<std::int64_t> offsets;
};

struct read_job : topic_job {
  read_job(cluster_topic& subject, std::vector<offset_range> wanted, record_visitor visitor,
           std::uint64_t expected_bytes)
      : topic_job(subject),
        ranges(std::move(wanted)),
        visit(std::move(visitor)),
        bytes_per_offset(expected_bytes) {}

  // Each range's `begin` moves on as it is read. No two ranges may be of one partition.
  std::vector<offset_range> ranges;
  // This may end the read by setting the topic's failure.
  record_visitor visit;
  std::uint64_t bytes_per_offset;  // This is an estimate.
  bool wants_one_batch = false;
};

struct fetch_cost {
  std::uint64_t bytes = 0;
  std::chrono::milliseconds throttle{};
};

// A source is for one thread. It asks for at most one job of each topic at a time.
class cluster_source {
 public:
  cluster_source() = default;
  cluster_source(const cluster_source&) = delete;
  cluster_source& operator=(const cluster_source&) = delete;
  virtual ~cluster_source() = default;

  // Returns the newest metadata of these topics, or of all that this user may describe. Throws
  // std::runtime_error if a retry may help.
  [[nodiscard]] virtual cluster_view view(
      const std::optional<std::vector<std::string>>& topics) = 0;
  // The next two record a failure in its job.
  virtual void ask(std::span<offsets_job* const> jobs) = 0;
  // Reads about `most_bytes`, and so may leave some of the ranges for later.
  virtual fetch_cost fetch(std::span<read_job* const> jobs, std::uint64_t most_bytes) = 0;
  // The result knows at least the commits on `topics`, and must not outlive this source.
  [[nodiscard]] virtual std::unique_ptr<group_source> groups(const partition_counts& topics) = 0;
};

// `brokers` is any broker's list of them.
[[nodiscard]] std::unique_ptr<cluster_source> direct_cluster(
    client_config config, std::map<std::int32_t, broker_address> brokers, bool reads_committed);

[[nodiscard]] std::unique_ptr<cluster_source> librdkafka_cluster(client_config config);

}  // namespace keyway
