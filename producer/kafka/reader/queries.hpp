// Single questions to a cluster, each with one try of at most five seconds.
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
  std::vector<std::int64_t> offsets;  // in the order asked
  rd_kafka_resp_err_t error;
};

// `time` is RD_KAFKA_OFFSET_BEGINNING, RD_KAFKA_OFFSET_END or milliseconds since 1970, for which
// the answer is the first offset with that timestamp or a later one, or negative. The end is the
// last stable offset unless isolation.level is read_uncommitted.
[[nodiscard]] offsets_answer try_offsets_at(rd_kafka_t* asker, const std::string& topic,
                                            const std::vector<std::int32_t>& partitions,
                                            std::int64_t time);

// Of the first `count` partitions, with -1 for each that gives no answer.
[[nodiscard]] std::vector<std::int64_t> known_offsets_at(rd_kafka_t* asker,
                                                         const std::string& topic,
                                                         std::int32_t count, std::int64_t time);

// These throw reader_error, and the last two are about the first `count` partitions.

// None if there is no such topic.
[[nodiscard]] std::optional<std::int32_t> count_partitions(rd_kafka_t* asker,
                                                           const std::string& topic);

// Of the asker's group. Negative where there is none.
[[nodiscard]] std::vector<std::int64_t> first_commits(rd_kafka_t* asker, const std::string& topic,
                                                      std::int32_t count);

}  // namespace keyway
