#include "reader/state_topic.hpp"

#include "reader/consumer.hpp"
#include "reader/queries.hpp"

namespace keyway {

void state_topic::read_to_end() {
  const std::int64_t end = count_partitions(consumer_, name_)
                               ? first_offsets_at(consumer_, name_, 1, RD_KAFKA_OFFSET_END).front()
                               : 0;
  if (end == end_) return;
  // A late broker's answer must not open a gate, and neither must a deletion.
  if (end < end_) refuse_loss();
  // From its start each time, as it is small.
  std::map<std::string, growth_history> histories = read_up_to(end);
  const std::int64_t start =
      first_offsets_at(consumer_, name_, 1, RD_KAFKA_OFFSET_BEGINNING).front();
  if (end_ > 0 && start > start_) refuse_loss();
  histories_ = std::move(histories);
  start_ = start;
  end_ = end;
}

void state_topic::refuse_loss() const {
  throw reader_error(RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE,
                     name_ + " has lost records that were read");
}

std::map<std::string, growth_history> state_topic::read_up_to(std::int64_t end) const {
  const topic_handle topic(rd_kafka_topic_new(consumer_, name_.c_str(), nullptr));
  if (!topic || rd_kafka_consume_start(topic.get(), 0, RD_KAFKA_OFFSET_BEGINNING) != 0) {
    const rd_kafka_resp_err_t error = rd_kafka_last_error();
    throw reader_error(error, name_ + ": " + rd_kafka_err2str(error));
  }
  const auto stop = [](rd_kafka_topic_t* started) { rd_kafka_consume_stop(started, 0); };
  const std::unique_ptr<rd_kafka_topic_t, decltype(stop)> consuming(topic.get(), stop);
  std::map<std::string, growth_history> histories;
  for (std::int64_t next = 0; next < end;) {
    const message_handle message(rd_kafka_consume(topic.get(), 0, query_timeout_ms));
    if (!message) throw reader_error(RD_KAFKA_RESP_ERR__TIMED_OUT, name_ + ": no record came");
    if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      next = message->offset;
      continue;
    }
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) throw error_in(*message);
    const consumed_record record = record_in(*message);
    if (record.key && record.value) histories[*record.key].apply(record.offset, *record.value);
    next = record.offset + 1;
  }
  return histories;
}

}  // namespace keyway
