#include <thread>

#include "base/encoding.hpp"
#include "kafka/direct/batch_reader.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {
namespace {

// This version came with Kafka 3.1. It names the topic by id, so it never returns a recreated
// topic's records.
constexpr api fetch_by_id_api{.key = 1, .version = 13};

struct fetch_answer {
  std::chrono::milliseconds throttle{};
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::vector<aborted_transaction> aborted;
  std::string_view batches;
  bool is_redirected = false;
};

class direct_fetcher final : public fetcher {
 public:
  direct_fetcher(const topic_access& topic, const link_settings& settings,
                 const std::atomic<bool>& stop)
      : topic_(&topic),
        settings_(&settings),
        stop_(&stop),
        topic_id_(from_base64(topic.layout().id.value_or("")).value_or("")),
        most_bytes_(std::stoi(topic.connection().setting("max.partition.fetch.bytes"))),
        fetch_bytes_(most_bytes_),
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
    pace(answer.throttle);
    // A broker's replica selector can redirect a fetch by id to a follower, but not a fetch by
    // name.
    if (answer.is_redirected) topic_id_.clear();
    if (answer.error != RD_KAFKA_RESP_ERR_NO_ERROR) refuse(answer.error);
    batches_.read(answer.batches, offset, std::move(answer.aborted), sink);
  }

  [[nodiscard]] std::optional<unsigned> last_codec() const noexcept override {
    return batches_.last_codec();
  }

 private:
  // A broker refuses a whole fetch that would exceed the quota, so smaller fetches get through
  // sooner.
  void pace(std::chrono::milliseconds throttle) {
    constexpr std::int32_t least_bytes = 32 << 10;
    if (throttle.count() <= 0) {
      fetch_bytes_ += std::min(most_bytes_ - fetch_bytes_, fetch_bytes_ / 8);
      return;
    }
    throttled_until_ = std::chrono::steady_clock::now() + throttle;
    fetch_bytes_ = std::min(most_bytes_, std::max(fetch_bytes_ / 4, least_bytes));
  }

  fetch_answer exchange(std::int32_t partition, std::int64_t offset) {
    while (!*stop_ && std::chrono::steady_clock::now() < throttled_until_)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const broker_address leader = topic_->leader_of(partition);
    if (!link_ || leader != linked_to_)
      link_ = std::make_unique<broker_link>(leader, *settings_, *stop_);
    linked_to_ = leader;
    const bool is_by_id = !topic_id_.empty() && link_->supports(fetch_by_id_api);
    cursor input = is_by_id ? link_->ask(fetch_by_id_api, request_by_id(partition, offset))
                            : link_->ask(fetch_api, request_by_name(partition, offset));
    fetch_answer answer = parse(input, partition, is_by_id);
    link_->require_well_formed(input);
    return answer;
  }

  void put_limits(request_body& body) const {
    constexpr std::int32_t wait_ms = 500;
    body.put(none).put(wait_ms);                           // not a replica
    body.put(std::int32_t{1}).put(fetch_bytes_);           // the least and the most
    body.put(static_cast<std::int8_t>(reads_committed_));  // isolation
    body.put(std::int32_t{0}).put(none);                   // no session
  }

  [[nodiscard]] request_body request_by_name(std::int32_t partition, std::int64_t offset) const {
    request_body body;
    put_limits(body);
    body.put(std::int32_t{1}).put_string(topic_->name());        // one topic
    body.put(std::int32_t{1}).put(partition).put(none);          // one partition, any leader epoch
    body.put(offset).put(std::int64_t{none}).put(fetch_bytes_);  // no log start of our own
    body.put(std::int32_t{0});                                   // no topics to forget
    return body;
  }

  [[nodiscard]] request_body request_by_id(std::int32_t partition, std::int64_t offset) const {
    request_body body;
    put_limits(body.put_no_tags());
    body.put_compact_length(1).put_raw(topic_id_);
    body.put_compact_length(1).put(partition).put(none);  // any leader epoch
    body.put(offset).put(none).put(std::int64_t{none});   // no last epoch or log start of our own
    body.put(fetch_bytes_).put_no_tags().put_no_tags();
    body.put_compact_length(0).put_compact_string("").put_no_tags();  // nothing to forget, no rack
    return body;
  }

  fetch_answer parse(cursor& input, std::int32_t partition, bool is_by_id) const {
    const auto length = [&]() -> std::int64_t {
      return is_by_id ? take_varint(input) - 1 : input.big_endian<std::int32_t>();
    };
    fetch_answer answer;
    if (is_by_id) skip_tags(input);
    answer.throttle = std::chrono::milliseconds(input.big_endian<std::int32_t>());
    answer.error = take_error(input);
    input.skip(4);  // the session
    // A client over its quota gets no topic.
    if (length() == 0) return answer;
    const bool is_ours = is_by_id ? input.bytes(std::ssize(topic_id_)) == topic_id_
                                  : take_string(input) == topic_->name();
    if (!is_ours || length() != 1 || input.big_endian<std::int32_t>() != partition) input.fail("");
    answer.error = take_error(input);
    input.skip(24);  // the high watermark, the last stable offset and the log's start
    for (auto left = length(); left > 0 && !input.has_failed(); --left) {
      const auto producer = input.big_endian<std::int64_t>();
      const auto first = input.big_endian<std::int64_t>();
      if (is_by_id) skip_tags(input);
      if (reads_committed_) answer.aborted.push_back({.first_offset = first, .producer = producer});
    }
    answer.is_redirected = is_by_id && input.big_endian<std::int32_t>() >= 0;
    if (const std::int64_t size = length(); size != -1) answer.batches = input.bytes(size);
    return answer;
  }

  [[noreturn]] void refuse(rd_kafka_resp_err_t error) const {
    // Older releases of librdkafka have no words for these.
    constexpr int unknown_topic_id = 100;
    constexpr int inconsistent_topic_id = 103;
    const int code = error;
    if (error != RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE) topic_->refresh_leaders();
    refuse_fetch(error, topic_->name(),
                 code == unknown_topic_id || code == inconsistent_topic_id
                     ? "the leader does not know the topic's id"
                     : rd_kafka_err2str(error));
  }

  static constexpr std::int32_t none = -1;

  const topic_access* topic_;
  const link_settings* settings_;
  const std::atomic<bool>* stop_;
  // The id has 16 bytes, or is empty if it is unknown.
  std::string topic_id_;
  std::int32_t most_bytes_;
  std::int32_t fetch_bytes_;
  bool reads_committed_;
  std::unique_ptr<broker_link> link_;
  broker_address linked_to_;
  batch_reader batches_;
};

}  // namespace

std::unique_ptr<fetcher> make_direct_fetcher(const topic_access& topic,
                                             const link_settings& settings,
                                             const std::atomic<bool>& stop) {
  return std::make_unique<direct_fetcher>(topic, settings, stop);
}

}  // namespace keyway
