// Unpacks the batches again for librdkafka's producer, for the logins that only it can make.
#include <utility>

#include "base/interrupt.hpp"
#include "kafka/copy/transactions.hpp"
#include "kafka/direct/batch_reader.hpp"

namespace keyway {
namespace {

client_config for_transactions(client_config config, const transaction_terms& terms) {
  for (const char* name : {"delivery.timeout.ms", "delivery.report.only.error", "retries",
                           "socket.timeout.ms", "compression.codec", "request.required.acks"})
    config.erase(name);
  config.set("transactional.id", terms.id);
  config.set("transaction.timeout.ms", std::to_string(terms.timeout.count()));
  config.set("acks", "all");
  // A new leader can refuse a producer's first batch and store its second (KAFKA-15591).
  config.set("max.in.flight", "1");
  config.set("batch.size", std::to_string(terms.batch_bytes));
  config.set("message.max.bytes", std::to_string(2 * max_record_size));
  config.set("queue.buffering.max.messages", "10000000");
  config.set("queue.buffering.max.kbytes", "1048576");
  config.set("compression.type", std::string(codec_names.at(terms.codec)));
  return config;
}

class librdkafka_transaction_writer final : public transaction_writer {
 public:
  librdkafka_transaction_writer(const topic_access& beside, transaction_terms terms)
      : terms_(std::move(terms)),
        client_(RD_KAFKA_PRODUCER, for_transactions(beside.current_config(), terms_),
                [this](const rd_kafka_message_t& report) { note(report); }) {
    require_success(rd_kafka_init_transactions(client_.get(), timeout_ms()), "");
  }
  librdkafka_transaction_writer(const librdkafka_transaction_writer&) = delete;
  librdkafka_transaction_writer& operator=(const librdkafka_transaction_writer&) = delete;

  ~librdkafka_transaction_writer() override {
    if (is_open_) error_handle(rd_kafka_abort_transaction(client_.get(), 10'000)).reset();
  }

  std::vector<std::int64_t> write(const topic_access& topic,
                                  batches_by_partition& batches) override {
    // Asking now avoids waiting for librdkafka's next metadata refresh.
    if (known_topics_.insert(topic.name()).second)
      client_.wait_for(topic.name(), topic.layout().count);
    if (!std::exchange(is_open_, true))
      require_success(rd_kafka_begin_transaction(client_.get()), "");
    stored_.assign(batches.size(), {});
    for (std::size_t at = 0; at < batches.size(); ++at) {
      for (record_batch& batch : batches[at]) {
        batch.stamp({}, 0);
        unpacker_.read(batch.bytes(), 0, {}, [&](auto records, std::int64_t) {
          for (const record_view& record : records)
            send(topic.name(), static_cast<std::int32_t>(at), record);
          return true;
        });
      }
    }
    for (int waits = 0; rd_kafka_flush(client_.get(), 1000) != RD_KAFKA_RESP_ERR_NO_ERROR;) {
      if (++waits > 5) throw_if_interrupted();
    }
    if (failure_ != RD_KAFKA_RESP_ERR_NO_ERROR) refuse(failure_, topic.name());
    std::vector<std::int64_t> firsts;
    for (const stored_records& each : stored_) {
      if (each.count > 0 && each.last - each.first + 1 != each.count) throw interleaved_write();
      firsts.push_back(each.first);
    }
    return firsts;
  }

  void commit() override {
    is_open_ = false;
    require_success(rd_kafka_commit_transaction(client_.get(), -1), "");
  }

 private:
  struct stored_records {
    std::int64_t first = -1;
    std::int64_t last = -1;
    std::int64_t count = 0;
  };

  [[nodiscard]] int timeout_ms() const { return static_cast<int>(terms_.timeout.count()); }

  // Once the producer or its transaction has failed, later errors say only that. A failed
  // transaction gives its cause when another is begun.
  [[noreturn]] void refuse(rd_kafka_resp_err_t error, const std::string& topic) const {
    const rd_kafka_resp_err_t fatal = rd_kafka_fatal_error(client_.get(), nullptr, 0);
    if (error == RD_KAFKA_RESP_ERR__PURGE_QUEUE || error == RD_KAFKA_RESP_ERR__STATE) {
      if (const error_handle cause{rd_kafka_begin_transaction(client_.get())})
        error = rd_kafka_error_code(cause.get());
    }
    if (fatal != RD_KAFKA_RESP_ERR_NO_ERROR) error = fatal;
    refuse_write(error, topic, terms_, rd_kafka_err2str(error));
  }

  void require_success(rd_kafka_error_t* result, const std::string& topic) const {
    if (const error_handle error{result}) refuse(rd_kafka_error_code(error.get()), topic);
  }

  void send(const std::string& topic, std::int32_t partition, const record_view& record) const {
    if (record.timestamp == 0) {
      throw std::runtime_error(
          "a record has the timestamp 0, which librdkafka would replace with the present time. "
          "Use a login with which keyway makes its own connections (docs/clusters.md)");
    }
    owned<rd_kafka_headers_t, rd_kafka_headers_destroy> headers(rd_kafka_headers_new(0));
    record.for_each_header([&](std::string_view name, nullable_bytes value) {
      const char* const name_start = name.data();
      rd_kafka_header_add(headers.get(), name_start, std::ssize(name),
                          value ? value->data() : nullptr, value ? std::ssize(*value) : 0);
    });
    const auto bytes = [](rd_kafka_vtype_t type, nullable_bytes field) {
      char* start = field ? const_cast<char*>(field->data()) : nullptr;
      return rd_kafka_vu_t{type, {.mem = {start, field.value_or("").size()}}};
    };
    const std::array fields{rd_kafka_vu_t{RD_KAFKA_VTYPE_TOPIC, {.cstr = topic.c_str()}},
                            rd_kafka_vu_t{RD_KAFKA_VTYPE_PARTITION, {.i32 = partition}},
                            rd_kafka_vu_t{RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY}},
                            rd_kafka_vu_t{RD_KAFKA_VTYPE_TIMESTAMP, {.i64 = record.timestamp}},
                            rd_kafka_vu_t{RD_KAFKA_VTYPE_HEADERS, {.headers = headers.get()}},
                            bytes(RD_KAFKA_VTYPE_KEY, record.key),
                            bytes(RD_KAFKA_VTYPE_VALUE, record.value)};
    if (const error_handle error{rd_kafka_produceva(client_.get(), fields.data(), fields.size())}) {
      // An earlier record's failure is the cause, and has yet to be reported.
      rd_kafka_flush(client_.get(), 1000);
      refuse(failure_ != RD_KAFKA_RESP_ERR_NO_ERROR ? failure_ : rd_kafka_error_code(error.get()),
             topic);
    }
    // The message now owns the headers.
    [[maybe_unused]] const auto* handed_over = headers.release();
  }

  void note(const rd_kafka_message_t& report) noexcept {
    if (failure_ == RD_KAFKA_RESP_ERR_NO_ERROR || failure_ == RD_KAFKA_RESP_ERR__PURGE_QUEUE)
      failure_ = report.err;
    if (report.err != RD_KAFKA_RESP_ERR_NO_ERROR) return;
    stored_records& own = stored_[static_cast<std::size_t>(report.partition)];
    if (own.count++ == 0) own.first = report.offset;
    own.last = report.offset;
  }

  transaction_terms terms_;
  bool is_open_ = false;
  rd_kafka_resp_err_t failure_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::vector<stored_records> stored_;
  std::set<std::string> known_topics_;
  batch_reader unpacker_;
  client client_;
};

}  // namespace

std::unique_ptr<transaction_writer> librdkafka_transactions(const topic_access& beside,
                                                            const transaction_terms& terms) {
  return std::make_unique<librdkafka_transaction_writer>(beside, terms);
}

}  // namespace keyway
