// Sends single requests to a cluster, each with no retry and a timeout of five seconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kafka/reader/handles.hpp"

namespace keyway {

inline constexpr int query_timeout_ms = 5000;

// Throws a reader_error that says "cannot ACTION: CAUSE" if `error` is an error.
void require_no_error(rd_kafka_resp_err_t error, const std::string& action);

struct offsets_answer {
  std::vector<std::int64_t> offsets;  // They are in the order of the request.
  rd_kafka_resp_err_t error;
};

// `time` is RD_KAFKA_OFFSET_BEGINNING, RD_KAFKA_OFFSET_END or milliseconds since 1970. For a
// timestamp, the answer is the first offset at or after it, or a negative number if there is none.
// The end is the last stable offset, unless isolation.level is read_uncommitted.
[[nodiscard]] offsets_answer try_offsets_at(rd_kafka_t* asker, const std::string& topic,
                                            const std::vector<std::int32_t>& partitions,
                                            std::int64_t time);

// Returns the offsets of the first `count` partitions, with -1 for a partition that does not
// answer.
[[nodiscard]] std::vector<std::int64_t> known_offsets_at(rd_kafka_t* asker,
                                                         const std::string& topic,
                                                         std::int32_t count, std::int64_t time);

// Returns no value if the topic does not exist. Throws reader_error.
[[nodiscard]] std::optional<std::int32_t> count_partitions(rd_kafka_t* asker,
                                                           const std::string& topic);

// Returns the offsets that the group of `asker` has committed on the first `count` partitions, with
// -1 where it has not committed. Throws reader_error.
[[nodiscard]] std::vector<std::int64_t> first_commits(rd_kafka_t* asker, const std::string& topic,
                                                      std::int32_t count);

}  // namespace keyway
