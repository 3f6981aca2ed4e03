#include "kafka/copy/transactions.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace keyway {

void refuse_write(rd_kafka_resp_err_t error, const std::string& topic,
                  const transaction_terms& terms, const std::string& cause) {
  const std::string action =
      topic.empty() ? "cannot use the transactional id " + terms.id : "cannot write to " + topic;
  switch (error) {
    case RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE:
    case RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE:
      throw record_too_large(fmt::format("{}: {}", action, cause));
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
      throw permission_denied(
          fmt::format("{}: {}; ask for the Write permission on that topic", action, cause));
    case RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED:
      throw permission_denied(fmt::format(
          "{}: {}; ask for the Write permission on the transactional id {}, or choose another "
          "name with --progress-topic",
          action, cause, terms.id));
    case RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT:
      throw std::runtime_error(
          fmt::format("{}: {}; give a lower -X transaction.timeout.ms", action, cause));
    case RD_KAFKA_RESP_ERR__FENCED:
    case RD_KAFKA_RESP_ERR_PRODUCER_FENCED:
    case RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH:
    case RD_KAFKA_RESP_ERR_INVALID_PRODUCER_ID_MAPPING:
    case RD_KAFKA_RESP_ERR_INVALID_TXN_STATE:
      throw std::runtime_error(fmt::format(
          "this run has been fenced. Either another run has taken the copy over, or a transaction "
          "took longer than {}. If no other run is under way, run the command again. A lower "
          "--rate makes the transactions smaller",
          duration_text(std::chrono::duration<double>(terms.timeout).count())));
    default:
      throw std::runtime_error(
          fmt::format("{}: {}. Run the command again to continue", action, cause));
  }
}

}  // namespace keyway
