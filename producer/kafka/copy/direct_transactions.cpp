// Speaks Kafka's transaction protocol. Each partition has one batch in flight, and a batch is sent
// again unchanged until its leader has answered, so that the broker can drop a duplicate.
#include <fmt/core.h>

#include <thread>

#include "base/clock.hpp"
#include "base/parallel.hpp"
#include "kafka/copy/transactions.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

// Every broker from Kafka 2.1 to 4.x has these.
constexpr api produce_api{.key = 0, .version = 7};
constexpr api find_coordinator_api{.key = 10, .version = 1};
constexpr api init_producer_api{.key = 22, .version = 1};
constexpr api add_partitions_api{.key = 24, .version = 1};
constexpr api end_transaction_api{.key = 26, .version = 1};

constexpr std::array passing_errors{
    RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,     RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
    RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,  RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT,
    RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION,         RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS,
    RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE, RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
    RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,       RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND,
    RD_KAFKA_RESP_ERR_CONCURRENT_TRANSACTIONS,   RD_KAFKA_RESP_ERR_OPERATION_NOT_ATTEMPTED,
    RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR};

// The coordinator is still writing the last transaction's markers, which is no fault.
struct coordinator_busy : fetch_failure {
  coordinator_busy() : fetch_failure("the last transaction has not ended") {}
};

struct partition_write {
  std::int32_t partition = 0;
  std::span<record_batch> unsent;
  std::int32_t* sequence = nullptr;
  std::int64_t first_offset = -1;
  std::int64_t next_offset = -1;

  void acknowledge(std::int64_t offset) {
    if (next_offset >= 0 && offset != next_offset) throw interleaved_write();
    if (first_offset < 0) first_offset = offset;
    const std::int32_t records = unsent.front().records();
    next_offset = offset + records;
    *sequence = static_cast<std::int32_t>((std::int64_t{*sequence} + records) & INT32_MAX);
    unsent = unsent.subspan(1);
  }
};

class direct_transaction_writer final : public transaction_writer {
 public:
  direct_transaction_writer(const topic_access& beside, transaction_terms terms)
      : beside_(&beside),
        settings_(beside.link().value_or(link_settings())),
        terms_(std::move(terms)) {
    request_body request;
    request.put_string(terms_.id).put(static_cast<std::int32_t>(terms_.timeout.count()));
    ask_coordinator(init_producer_api, request, [&](cursor& answer) {
      require_success(take_error(answer), "");
      producer_.id = answer.big_endian<std::int64_t>();
      producer_.epoch = answer.big_endian<std::int16_t>();
    });
  }
  direct_transaction_writer(const direct_transaction_writer&) = delete;
  direct_transaction_writer& operator=(const direct_transaction_writer&) = delete;

  ~direct_transaction_writer() override {
    try {
      if (is_open_ && coordinator_)
        static_cast<void>(coordinator_->ask(end_transaction_api, identified().put(std::int8_t{0})));
    } catch (const fetch_failure&) {
      // The next run, or the timeout, aborts the transaction.
      return;
    }
  }

  std::vector<std::int64_t> write(const topic_access& topic,
                                  batches_by_partition& batches) override {
    std::vector<partition_write> writes;
    for (std::size_t at = 0; at < batches.size(); ++at) {
      const auto partition = static_cast<std::int32_t>(at);
      if (batches[at].empty()) continue;
      writes.push_back({.partition = partition,
                        .unsent = batches[at],
                        .sequence = &sequences_[{topic.name(), partition}]});
    }
    add_to_transaction(topic.name(), writes);
    persist(topic, topic.name(), [&] { send_to_leaders(topic, writes); });
    std::vector<std::int64_t> firsts(batches.size(), -1);
    for (const partition_write& each : writes)
      firsts[static_cast<std::size_t>(each.partition)] = each.first_offset;
    return firsts;
  }

  void commit() override {
    // Once a commit may have been sent, an abort would contradict it.
    is_open_ = false;
    ask_coordinator(end_transaction_api, identified().put(std::int8_t{1}),
                    [&](cursor& answer) { require_success(take_error(answer), ""); });
  }

 private:
  [[nodiscard]] request_body identified() const {
    request_body request;
    request.put_string(terms_.id).put(producer_.id).put(producer_.epoch);
    return request;
  }

  void require_success(rd_kafka_resp_err_t error, const std::string& topic) const {
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
    if (error == RD_KAFKA_RESP_ERR_CONCURRENT_TRANSACTIONS) throw coordinator_busy();
    if (std::ranges::count(passing_errors, error) > 0) throw fetch_failure(rd_kafka_err2str(error));
    refuse_write(error, topic, terms_, rd_kafka_err2str(error));
  }

  template <class Attempt>
  void persist(const topic_access& topic, const std::string& subject, const Attempt& attempt) {
    const auto deadline = std::chrono::steady_clock::now() + terms_.timeout;
    for (auto pause = 2ms;; pause = std::min(2 * pause, 250ms)) {
      try {
        attempt();
        return;
      } catch (const fetch_failure& failure) {
        if (std::chrono::steady_clock::now() > deadline)
          refuse_write(RD_KAFKA_RESP_ERR__TIMED_OUT, subject, terms_, failure.what());
        if (dynamic_cast<const coordinator_busy*>(&failure) == nullptr) topic.refresh_leaders();
      }
      // Ctrl-C waits for a healthy transaction, so that it leaves no aborted records.
      if (pause < 250ms) {
        std::this_thread::sleep_for(pause);
      } else {
        sleep_for(pause);
      }
    }
  }

  // Each try asks another broker, since a fenced one names an old coordinator.
  void find_coordinator() {
    const std::map<std::int32_t, broker_address> brokers = beside_->layout().brokers;
    if (brokers.empty()) throw fetch_failure("the cluster lists no broker");
    const auto asked = std::next(brokers.begin(), searches_++ % std::ssize(brokers));
    broker_link link(asked->second, settings_, never_stopped);
    cursor answer =
        link.ask(find_coordinator_api, request_body().put_string(terms_.id).put(std::int8_t{1}));
    answer.skip(4);  // This is the throttle time.
    require_success(take_error(answer), "");
    take_string(answer);  // This is the error's text.
    answer.skip(4);       // This is the broker's id.
    const broker_address address{.host = std::string(take_string(answer)),
                                 .port = answer.big_endian<std::int32_t>()};
    link.require_well_formed(answer);
    coordinator_ = std::make_unique<broker_link>(address, settings_, never_stopped);
  }

  template <class Take>
  void ask_coordinator(api kind, const request_body& request, const Take& take) {
    persist(*beside_, "", [&] {
      try {
        if (!coordinator_) find_coordinator();
        cursor answer = coordinator_->ask(kind, request);
        answer.skip(4);  // This is the throttle time.
        take(answer);
        coordinator_->require_well_formed(answer);
      } catch (const coordinator_busy&) {
        throw;
      } catch (const fetch_failure&) {
        coordinator_.reset();
        throw;
      }
    });
  }

  void add_to_transaction(const std::string& topic, std::span<const partition_write> writes) {
    request_body request = identified();
    request.put(std::int32_t{1}).put_string(topic).put(static_cast<std::int32_t>(writes.size()));
    for (const partition_write& each : writes) request.put(each.partition);
    ask_coordinator(add_partitions_api, request, [&](cursor& answer) {
      take_array(answer, [&] {
        take_string(answer);
        take_array(answer, [&] {
          answer.skip(4);  // This is the partition.
          require_success(take_error(answer), topic);
        });
      });
    });
    is_open_ = true;
  }

  void send_to_leaders(const topic_access& topic, std::span<partition_write> writes) {
    std::map<broker_address, std::vector<partition_write*>> by_leader;
    for (partition_write& each : writes) {
      if (!each.unsent.empty()) by_leader[topic.leader_of(each.partition)].push_back(&each);
    }
    if (by_leader.empty()) return;
    for (const auto& [leader, own] : by_leader) leaders_.try_emplace(leader);
    run_in_parallel(static_cast<unsigned>(by_leader.size()), [&](unsigned at, const keep_going&) {
      auto& [leader, own] = *std::next(by_leader.begin(), at);
      std::unique_ptr<broker_link>& link = leaders_.at(leader);
      try {
        if (!link) link = std::make_unique<broker_link>(leader, settings_, never_stopped);
        while (!own.empty()) {
          send_first_batches(*link, topic.name(), own);
          std::erase_if(own, [](const partition_write* each) { return each->unsent.empty(); });
        }
      } catch (const fetch_failure&) {
        link.reset();
        throw;
      }
    });
  }

  void send_first_batches(broker_link& link, const std::string& topic,
                          std::span<partition_write* const> writes) const {
    constexpr std::size_t most_bytes = 2U << 20U;
    constexpr std::int16_t all_replicas = -1;
    constexpr std::int32_t timeout_ms = 15'000;
    std::map<std::int32_t, std::pair<partition_write*, request_body>> sent;
    std::vector<std::string_view> parts;
    for (std::size_t bytes = 0; partition_write * each : writes) {
      record_batch& batch = each->unsent.front();
      bytes += batch.bytes().size();
      if (bytes > most_bytes && !sent.empty()) break;
      batch.stamp(producer_, *each->sequence);
      request_body& head = (sent[each->partition] = {each, {}}).second;
      head.put(each->partition).put(static_cast<std::int32_t>(batch.bytes().size()));
      parts.insert(parts.end(), {head.bytes(), batch.bytes()});
    }
    request_body request;
    request.put_string(terms_.id).put(all_replicas).put(timeout_ms);
    request.put(std::int32_t{1}).put_string(topic).put(static_cast<std::int32_t>(sent.size()));

    cursor answer = link.ask(produce_api, request, parts);
    rd_kafka_resp_err_t failure = RD_KAFKA_RESP_ERR_NO_ERROR;
    take_array(answer, [&] {
      take_string(answer);
      take_array(answer, [&] {
        const auto own = sent.extract(answer.big_endian<std::int32_t>());
        const rd_kafka_resp_err_t error = take_error(answer);
        const auto offset = answer.big_endian<std::int64_t>();
        answer.skip(16);  // These are the append time and the log's start.
        if (own.empty()) answer.fail("");
        link.require_well_formed(answer);
        if (error != RD_KAFKA_RESP_ERR_NO_ERROR) failure = error;
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR) own.mapped().first->acknowledge(offset);
      });
    });
    const std::chrono::milliseconds throttle(answer.big_endian<std::int32_t>());
    if (!sent.empty()) answer.fail("");
    link.require_well_formed(answer);
    require_success(failure, topic);
    if (throttle > 0ms) sleep_for(throttle);
  }

  const topic_access* beside_;
  link_settings settings_;
  transaction_terms terms_;
  producer_identity producer_;
  bool is_open_ = false;
  std::ptrdiff_t searches_ = 0;
  std::unique_ptr<broker_link> coordinator_;
  std::map<broker_address, std::unique_ptr<broker_link>> leaders_;
  std::map<std::pair<std::string, std::int32_t>, std::int32_t> sequences_;
};

}  // namespace

std::unique_ptr<transaction_writer> direct_transactions(const topic_access& beside,
                                                        transaction_terms terms) {
  return std::make_unique<direct_transaction_writer>(beside, std::move(terms));
}

}  // namespace keyway
