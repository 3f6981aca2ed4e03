#include "kafka/direct/batched_fetch.hpp"

namespace keyway {

fetched_partitions request_records(broker_link& link, const fetch_questions& questions,
                                   std::int32_t most_bytes, bool reads_committed) {
  constexpr std::int32_t none = -1;
  request_body body;
  body.put(none).put(std::int32_t{0});                  // not a replica, and no wait
  body.put(std::int32_t{0}).put(most_bytes);            // the least and the most
  body.put(static_cast<std::int8_t>(reads_committed));  // isolation
  body.put(std::int32_t{0}).put(none);                  // no session
  body.put(static_cast<std::int32_t>(questions.size()));
  for (const auto& [topic, partitions] : questions) {
    body.put_string(topic).put(static_cast<std::int32_t>(partitions.size()));
    for (const partition_fetch& each : partitions) {
      body.put(each.partition).put(none);                                  // any leader epoch
      body.put(each.offset).put(std::int64_t{none}).put(each.most_bytes);  // no log start
    }
  }
  body.put(std::int32_t{0});  // no topics to forget

  cursor input = link.ask(fetch_api, body);
  fetched_partitions answer;
  answer.throttle = std::chrono::milliseconds(input.big_endian<std::int32_t>());
  if (const auto error = take_error(input); error != RD_KAFKA_RESP_ERR_NO_ERROR)
    link.fail(rd_kafka_err2str(error));
  input.skip(4);  // the session
  take_array(input, [&] {
    const std::string topic(take_string(input));
    take_array(input, [&] {
      fetched_partition& row = answer.rows.emplace_back(fetched_partition{.topic = topic});
      row.partition = input.big_endian<std::int32_t>();
      row.error = take_error(input);
      input.skip(24);  // the high watermark, the last stable offset and the log's start
      take_array(input, [&] {
        const auto producer = input.big_endian<std::int64_t>();
        const auto first = input.big_endian<std::int64_t>();
        if (reads_committed) row.aborted.push_back({.first_offset = first, .producer = producer});
      });
      row.batches = take_sized<std::int32_t>(input);
    });
  });
  link.require_well_formed(input);
  return answer;
}

}  // namespace keyway
