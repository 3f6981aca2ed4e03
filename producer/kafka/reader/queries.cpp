#include "kafka/reader/queries.hpp"

#include <algorithm>
#include <keyway/reader.hpp>
#include <numeric>
#include <span>

namespace keyway {

void require_no_error(rd_kafka_resp_err_t error, const std::string& action) {
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
    throw reader_error(error, "cannot " + action + ": " + rd_kafka_err2str(error));
}

offsets_answer try_offsets_at(rd_kafka_t* asker, const std::string& topic,
                              const std::vector<std::int32_t>& partitions, std::int64_t time) {
  const partition_list request(
      rd_kafka_topic_partition_list_new(static_cast<int>(partitions.size())));
  for (const std::int32_t partition : partitions)
    rd_kafka_topic_partition_list_add(request.get(), topic.c_str(), partition)->offset = time;
  offsets_answer answer{
      .offsets = {}, .error = rd_kafka_offsets_for_times(asker, request.get(), query_timeout_ms)};
  for (const rd_kafka_topic_partition_t& each : std::span(request->elems, partitions.size())) {
    answer.offsets.push_back(each.offset);
    if (each.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      answer.error = each.err;
    } else if (time < 0 && each.offset < 0 && answer.error == RD_KAFKA_RESP_ERR_NO_ERROR) {
      answer.error = RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    }
  }
  return answer;
}

std::vector<std::int64_t> known_offsets_at(rd_kafka_t* asker, const std::string& topic,
                                           std::int32_t count, std::int64_t time) {
  std::vector<std::int32_t> partitions(static_cast<std::size_t>(count));
  std::iota(partitions.begin(), partitions.end(), 0);
  std::vector<std::int64_t> offsets = try_offsets_at(asker, topic, partitions, time).offsets;
  for (std::int64_t& offset : offsets) offset = std::max<std::int64_t>(offset, -1);
  return offsets;
}

std::optional<std::int32_t> count_partitions(rd_kafka_t* asker, const std::string& topic) {
  const std::string action = "get the partitions of topic " + topic;
  const topic_handle handle(rd_kafka_topic_new(asker, topic.c_str(), nullptr));
  if (!handle) require_no_error(rd_kafka_last_error(), action);
  const rd_kafka_metadata_t* answer = nullptr;
  require_no_error(rd_kafka_metadata(asker, 0, handle.get(), &answer, query_timeout_ms), action);
  const owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  if (metadata->topic_cnt != 1) require_no_error(RD_KAFKA_RESP_ERR__BAD_MSG, action);
  if (metadata->topics->err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) return std::nullopt;
  require_no_error(metadata->topics->err, action);
  return metadata->topics->partition_cnt;
}

std::vector<std::int64_t> first_commits(rd_kafka_t* asker, const std::string& topic,
                                        std::int32_t count) {
  const std::string action = "get the group's committed offsets on topic " + topic;
  const partition_list request(rd_kafka_topic_partition_list_new(count));
  rd_kafka_topic_partition_list_add_range(request.get(), topic.c_str(), 0, count - 1);
  require_no_error(rd_kafka_committed(asker, request.get(), query_timeout_ms), action);
  std::vector<std::int64_t> offsets(static_cast<std::size_t>(count), -1);
  for (const rd_kafka_topic_partition_t& each : std::span(request->elems, offsets.size())) {
    require_no_error(each.err, action);
    if (each.offset >= 0) offsets.at(static_cast<std::size_t>(each.partition)) = each.offset;
  }
  return offsets;
}

}  // namespace keyway
