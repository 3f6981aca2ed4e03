#include <keyway/reader.hpp>
#include <utility>

#include "kafka/reader/consumer.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {
namespace {

// librdkafka reports a throttle during a poll, on that thread, and the reader has the callbacks'
// one pointer.
thread_local std::chrono::milliseconds polled_throttle{};

reader open_fetching_reader(client_config config) {
  config.set_default("keyway.prefetch.max.bytes", "8388608");
  config.set_default("fetch.error.backoff.ms", "100");
  config.set_default("fetch.wait.max.ms", "20");
  config.set("auto.offset.reset", "error");
  config.set("check.crcs", "true");
  return open_reader(config, [](rd_kafka_conf_t* conf) {
    rd_kafka_conf_set_throttle_cb(conf, [](rd_kafka_t*, const char*, std::int32_t, int ms, void*) {
      polled_throttle = std::max(polled_throttle, std::chrono::milliseconds(ms));
    });
  });
}

// A record's lengths are signed varints, in which N is written as 2N and null (-1) as 1.
std::string encode_headers(const std::vector<record_header>& headers) {
  request_body encoded;
  encoded.put_varint(2 * headers.size());
  for (const auto& [name, value] : headers) {
    encoded.put_varint(2 * name.size()).put_raw(name);
    encoded.put_varint(value ? 2 * value->size() : 1).put_raw(value.value_or(""));
  }
  return encoded.bytes();
}

class reader_fetcher final : public fetcher {
 public:
  explicit reader_fetcher(const topic_access& topic)
      : reader_(open_fetching_reader(topic.current_config())),
        assigned_{.topic = topic.name(), .partition = -1} {}

  void fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink) override {
    if (partition != assigned_.partition || offset != reader_.position(assigned_)) {
      assigned_.partition = partition;
      reader_.assign({{assigned_, offset}});
    }
    const std::optional<reader_error> failure = poll_run();
    if (const auto throttle = std::exchange(polled_throttle, {}); throttle.count() > 0)
      throttled_until_ = std::chrono::steady_clock::now() + throttle;
    std::vector<std::string> headers;
    std::vector<record_view> run;
    headers.reserve(records_.size());
    run.reserve(records_.size());
    for (const consumed_record& record : records_) {
      run.push_back({.offset = record.offset,
                     .timestamp = record.timestamp,
                     .key = record.key,
                     .value = record.value,
                     .encoded_headers = headers.emplace_back(encode_headers(record.headers))});
    }
    const std::int64_t next = reader_.position(assigned_).value_or(offset);
    if (next > offset && !sink(run, next)) return;
    if (!failure) return;
    assigned_.partition = -1;
    const auto error = static_cast<rd_kafka_resp_err_t>(failure->code());
    // librdkafka does not say where a batch ends, so it is passed an offset at a time.
    if (is_damage(error))
      throw fetch_failure(fetch_failure::kind::bad_batch, failure->what(), next + 1);
    refuse_fetch(error, assigned_.topic, failure->what());
  }

 private:
  std::optional<reader_error> poll_run() {
    constexpr std::size_t most_records = 1024;
    constexpr std::size_t most_bytes = 1U << 20U;
    records_.clear();
    try {
      for (std::size_t bytes = 0; records_.size() < most_records && bytes < most_bytes;) {
        auto record = reader_.poll(std::chrono::milliseconds(records_.empty() ? 50 : 0));
        if (!record) break;
        bytes += record->value ? record->value->size() : 0;
        records_.push_back(*std::move(record));
      }
    } catch (const reader_error& failure) {
      return failure;
    }
    return std::nullopt;
  }

  reader reader_;
  topic_partition assigned_;
  std::vector<consumed_record> records_;
};

}  // namespace

std::unique_ptr<fetcher> make_reader_fetcher(const topic_access& topic) {
  return std::make_unique<reader_fetcher>(topic);
}

}  // namespace keyway
