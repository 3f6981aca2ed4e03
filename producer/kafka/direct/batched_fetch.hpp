// Fetches from many partitions of one broker in a single request.
#pragma once

#include <chrono>

#include "kafka/direct/batch_reader.hpp"
#include "kafka/direct/broker_link.hpp"

namespace keyway {

struct partition_fetch {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::int32_t most_bytes = 0;
};
using fetch_questions = std::map<std::string, std::vector<partition_fetch>>;

struct fetched_partition {
  std::string topic;
  std::int32_t partition = 0;
  rd_kafka_resp_err_t error = {};
  std::vector<aborted_transaction> aborted = {};
  std::string batches = {};
};

struct fetched_partitions {
  std::chrono::milliseconds throttle{};
  // A client over its quota gets no rows.
  std::vector<fetched_partition> rows;
};

// The broker answers at once, and always includes one whole batch, even if that exceeds the limits.
// Throws fetch_failure.
[[nodiscard]] fetched_partitions request_records(broker_link& link,
                                                 const fetch_questions& questions,
                                                 std::int32_t most_bytes, bool reads_committed);

}  // namespace keyway
