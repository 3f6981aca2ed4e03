// Writes record batches in transactions, over keyway's own connections or through librdkafka.
#pragma once

#include <chrono>
#include <memory>

#include "kafka/direct/batch_writer.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

using batches_by_partition = std::vector<std::vector<record_batch>>;

struct record_too_large : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Another producer's records came between those of one write.
struct interleaved_write : std::runtime_error {
  interleaved_write() : std::runtime_error("another producer writes to the same partition") {}
};

struct transaction_terms {
  std::string id;
  std::chrono::milliseconds timeout;
  // Only librdkafka needs these two, because it makes batches of its own.
  std::size_t batch_bytes = 0;
  unsigned codec = 0;
};

// Making a writer fences every earlier writer with the same id, and ends its open transaction.
// Destroying one aborts its own. After a call has thrown, the writer cannot be used.
class transaction_writer {
 public:
  transaction_writer() = default;
  transaction_writer(const transaction_writer&) = delete;
  transaction_writer& operator=(const transaction_writer&) = delete;
  virtual ~transaction_writer() = default;

  // Adds the batches to the open transaction, or to a new one, and waits until they are stored.
  // Returns each partition's first new offset, or -1 where there was no batch.
  [[nodiscard]] virtual std::vector<std::int64_t> write(const topic_access& topic,
                                                        batches_by_partition& batches) = 0;
  virtual void commit() = 0;
};

// `beside` is any topic of the cluster, and must outlive the writer. The first needs its link().
[[nodiscard]] std::unique_ptr<transaction_writer> direct_transactions(const topic_access& beside,
                                                                      transaction_terms terms);
[[nodiscard]] std::unique_ptr<transaction_writer> librdkafka_transactions(
    const topic_access& beside, const transaction_terms& terms);

// Throws for an error that a retry cannot cure. `topic` is empty if the request named none.
[[noreturn]] void refuse_write(rd_kafka_resp_err_t error, const std::string& topic,
                               const transaction_terms& terms, const std::string& cause);

}  // namespace keyway
