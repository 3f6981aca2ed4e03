#include <thread>

#include "fetch/batch_reader.hpp"
#include "fetch/topic_access.hpp"

namespace keyway {
namespace {

struct fetch_answer {
  std::chrono::milliseconds throttle{};
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::vector<aborted_transaction> aborted;
  std::string_view batches;
};

class direct_fetcher final : public fetcher {
 public:
  direct_fetcher(const topic_access& topic, const link_settings& settings,
                 const std::atomic<bool>& stop)
      : topic_(&topic),
        settings_(&settings),
        stop_(&stop),
        fetch_bytes_(std::stoi(topic.connection().setting("max.partition.fetch.bytes"))),
        reads_committed_(topic.connection().setting("isolation.level") == "read_committed") {}

  void fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink) override {
    fetch_answer answer;
    try {
      answer = exchange(partition, offset);
    } catch (const fetch_failure&) {
      link_.reset();
      if (!*stop_) topic_->refresh_leaders();
      throw;
    }
    throttled_until_ = std::chrono::steady_clock::now() + answer.throttle;
    if (answer.error != RD_KAFKA_RESP_ERR_NO_ERROR) refuse(answer.error);
    batches_.read(answer.batches, offset, std::move(answer.aborted), sink);
  }

 private:
  fetch_answer exchange(std::int32_t partition, std::int64_t offset) {
    while (!*stop_ && std::chrono::steady_clock::now() < throttled_until_)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const broker_address leader = topic_->leader_of(partition);
    if (!link_ || leader != linked_to_)
      link_ = std::make_unique<broker_link>(leader, *settings_, *stop_);
    linked_to_ = leader;
    cursor input = link_->ask(fetch_api, request(partition, offset));
    fetch_answer answer = parse(input, partition);
    if (input.has_failed()) link_->fail("its answer to a fetch is malformed");
    return answer;
  }

  [[nodiscard]] request_body request(std::int32_t partition, std::int64_t offset) const {
    constexpr std::int32_t none = -1;
    constexpr std::int32_t wait_ms = 500;
    request_body body;
    body.put(none).put(wait_ms);                                 // not a replica
    body.put(std::int32_t{1}).put(fetch_bytes_);                 // the least and the most
    body.put(static_cast<std::int8_t>(reads_committed_));        // isolation
    body.put(std::int32_t{0}).put(none);                         // no session
    body.put(std::int32_t{1}).put_string(topic_->name());        // one topic
    body.put(std::int32_t{1}).put(partition).put(none);          // one partition, any leader epoch
    body.put(offset).put(std::int64_t{none}).put(fetch_bytes_);  // no log start of our own
    body.put(std::int32_t{0});                                   // no topics to forget
    return body;
  }

  fetch_answer parse(cursor& input, std::int32_t partition) const {
    fetch_answer answer;
    answer.throttle = std::chrono::milliseconds(input.big_endian<std::int32_t>());
    answer.error = static_cast<rd_kafka_resp_err_t>(input.big_endian<std::int16_t>());
    input.skip(4);  // the session
    // A client over its quota gets no topic.
    if (input.big_endian<std::int32_t>() == 0) return answer;
    if (take_sized<std::int16_t>(input) != topic_->name() ||
        input.big_endian<std::int32_t>() != 1 || input.big_endian<std::int32_t>() != partition) {
      input.fail("");
    }
    answer.error = static_cast<rd_kafka_resp_err_t>(input.big_endian<std::int16_t>());
    input.skip(24);  // the high watermark, the last stable offset and the log's start
    for (auto left = input.big_endian<std::int32_t>(); left > 0 && !input.has_failed(); --left) {
      const auto producer = input.big_endian<std::int64_t>();
      const auto first = input.big_endian<std::int64_t>();
      if (reads_committed_) answer.aborted.push_back({.first_offset = first, .producer = producer});
    }
    answer.batches = take_sized<std::int32_t>(input);
    return answer;
  }

  [[noreturn]] void refuse(rd_kafka_resp_err_t error) const {
    if (error != RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE) topic_->refresh_leaders();
    refuse_fetch(error, topic_->name(), rd_kafka_err2str(error));
  }

  const topic_access* topic_;
  const link_settings* settings_;
  const std::atomic<bool>* stop_;
  std::int32_t fetch_bytes_;
  bool reads_committed_;
  std::unique_ptr<broker_link> link_;
  broker_address linked_to_;
  std::chrono::steady_clock::time_point throttled_until_;
  batch_reader batches_;
};

}  // namespace

std::unique_ptr<fetcher> make_direct_fetcher(const topic_access& topic,
                                             const link_settings& settings,
                                             const std::atomic<bool>& stop) {
  return std::make_unique<direct_fetcher>(topic, settings, stop);
}

}  // namespace keyway
