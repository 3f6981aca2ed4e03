// A Kafka consumer whose pause keeps what was prefetched. docs/reader.md has the guide.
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
// The group's committed offset, or else what auto.offset.reset says. Not for seek().
inline constexpr std::int64_t offset_committed = -1000;

struct record_header {
  std::string name;
  std::optional<std::string> value;
};

// It owns its bytes, and may outlive the reader. A null key or value is not an empty one.
struct consumed_record {
  topic_partition source;
  std::int64_t offset = 0;
  std::int64_t timestamp = -1;  // milliseconds since 1970, or -1 if it has none
  std::optional<std::string> key;
  std::optional<std::string> value;
  std::vector<record_header> headers;
};

// The reader stays usable, unless code() is RD_KAFKA_RESP_ERR__FATAL.
class reader_error : public std::runtime_error {
 public:
  reader_error(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  // An rd_kafka_resp_err_t.
  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

// For one thread at a time. Bad properties and partitions that are not assigned throw
// std::invalid_argument.
class reader {
 public:
  using properties = std::map<std::string, std::string>;
  // Called inside poll() and close(). It may call anything but those, assign() and subscribe().
  using rebalance_handler = std::function<void(const std::vector<topic_partition>&)>;

  // Takes librdkafka's properties, return.prefetched.data.for.paused, keyway.prefetch.max.bytes,
  // keyway.gate and keyway.gate.topic. `configure` may add callbacks, as for logs or tokens, which
  // a gate also calls from its own thread. The opaque and the rebalance callback are the reader's.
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

  // Keep calling it while partitions are paused: that is what keeps the member in its group.
  // Throws reader_error; for one partition's error, after that partition's earlier records.
  [[nodiscard]] std::optional<consumed_record> poll(std::chrono::milliseconds timeout);

  // A pause outlasts a seek, and a rebalance that leaves the partition with this reader.
  void pause(const topic_partition& partition);
  void resume(const topic_partition& partition);
  [[nodiscard]] bool is_paused(const topic_partition& partition) const;
  // Under keyway.gate: whether it waits for a growth's barrier. resume() does not open a gate.
  [[nodiscard]] bool is_gated(const topic_partition& partition) const;

  void seek(const topic_partition& partition, std::int64_t offset);

  // What commit() would store: no undelivered record is below it. None until it is known.
  [[nodiscard]] std::optional<std::int64_t> position(const topic_partition& partition) const;
  // Stores every known position, and waits for the answer. Throws reader_error.
  void commit();

  // What counts against keyway.prefetch.max.bytes.
  [[nodiscard]] std::size_t prefetched_bytes() const noexcept;

  // Commits, if enable.auto.commit is on, and leaves the group.
  void close();

  // For metadata, watermarks and tokens. Do not consume, pause, seek or assign through it.
  [[nodiscard]] rd_kafka_s* native_handle() const noexcept;

 private:
  class state;
  std::unique_ptr<state> state_;
};

}  // namespace keyway
