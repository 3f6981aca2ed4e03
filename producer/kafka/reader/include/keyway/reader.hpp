// Declares a Kafka consumer that keeps its prefetched records when a partition is paused.
// docs/reader.md is the guide.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

struct rd_kafka_s;
struct rd_kafka_conf_s;

namespace keyway {

struct topic_partition {
  std::string topic;
  std::int32_t partition = 0;

  friend auto operator<=>(const topic_partition&, const topic_partition&) = default;
};

inline constexpr std::int64_t offset_end = -1;
inline constexpr std::int64_t offset_beginning = -2;
// Starts at the group's committed offset, or else where auto.offset.reset says. seek() refuses it.
inline constexpr std::int64_t offset_committed = -1000;

struct record_header {
  std::string name;
  std::optional<std::string> value;
};

// A record owns its bytes, and may outlive the reader. A null key or value differs from an empty
// one.
struct consumed_record {
  topic_partition source;
  std::int64_t offset = 0;
  std::int64_t timestamp = -1;  // This is in milliseconds since 1970, or -1 if there is none.
  std::optional<std::string> key;
  std::optional<std::string> value;
  std::vector<record_header> headers;
};

// docs/gates.md explains each cause. It is `none` until the gate has first asked about a partition.
enum class gate_cause : std::uint8_t { none, unsealed, behind, past_end, unreadable };

struct gate_wait {
  gate_cause cause = gate_cause::none;
  std::string reason = "the partition has just been assigned";
};

// The reader stays usable, unless code() is RD_KAFKA_RESP_ERR__FATAL.
class reader_error : public std::runtime_error {
 public:
  reader_error(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  // Returns an rd_kafka_resp_err_t.
  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

// Use a reader from one thread at a time. It throws std::invalid_argument for a bad property, and
// for a partition that is not assigned to it.
class reader {
 public:
  using properties = std::map<std::string, std::string>;
  // poll() and close() call the handler. It may call any method except poll(), close(), assign()
  // and subscribe().
  using rebalance_handler = std::function<void(const std::vector<topic_partition>&)>;

  // Takes librdkafka's properties, return.prefetched.data.for.paused, keyway.prefetch.max.bytes,
  // keyway.gate and keyway.gate.topic. `configure` may add callbacks, such as for logs or tokens. A
  // gate also calls them from its own thread. Do not set the opaque pointer or the rebalance
  // callback, because the reader uses them.
  explicit reader(const properties& settings,
                  const std::function<void(rd_kafka_conf_s*)>& configure = {});
  reader(reader&&) noexcept;
  reader& operator=(reader&&) noexcept;
  // Leaves the group without committing, since the last record may not have been processed.
  ~reader();

  // Replaces the assignment. Each partition starts at its offset.
  void assign(const std::map<topic_partition, std::int64_t>& starts);
  // Joins the group of group.id. `on_assigned` may pause and seek before anything is fetched.
  void subscribe(const std::vector<std::string>& topics, rebalance_handler on_assigned = {},
                 rebalance_handler on_revoked = {});
  [[nodiscard]] std::vector<topic_partition> assignment() const;

  // Keep calling poll() while partitions are paused, so that the member stays in its group. Throws
  // reader_error. An error on one partition is thrown after that partition's earlier records.
  [[nodiscard]] std::optional<consumed_record> poll(std::chrono::milliseconds timeout);

  // A partition stays paused after a seek, and after a rebalance that leaves it with this reader.
  void pause(const topic_partition& partition);
  void resume(const topic_partition& partition);
  [[nodiscard]] bool is_paused(const topic_partition& partition) const;
  // Returns true if the gate (keyway.gate) keeps the partition paused. resume() does not open a
  // gate.
  [[nodiscard]] bool is_gated(const topic_partition& partition) const;
  // Returns the partitions that the gate keeps paused, and why.
  [[nodiscard]] std::map<topic_partition, gate_wait> waiting() const;

  void seek(const topic_partition& partition, std::int64_t offset);

  // Returns the offset that commit() would commit, or no value if it is not known yet. No
  // undelivered record is below that offset.
  [[nodiscard]] std::optional<std::int64_t> position(const topic_partition& partition) const;
  // Commits every known position, and waits for the broker's answer. Throws reader_error.
  void commit();

  // Returns the bytes that count against keyway.prefetch.max.bytes.
  [[nodiscard]] std::size_t prefetched_bytes() const noexcept;

  // Commits, if enable.auto.commit is on, and leaves the group.
  void close();

  // Use the handle for metadata, watermarks and tokens. Do not consume, pause, seek or assign with
  // it.
  [[nodiscard]] rd_kafka_s* native_handle() const noexcept;

 private:
  class state;
  std::unique_ptr<state> state_;
};

}  // namespace keyway
