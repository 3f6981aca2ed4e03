#include "kafka/reader/topic_id.hpp"

#include <algorithm>

#include "kafka/reader/queries.hpp"

// These are weak, because a program built on an older librdkafka may run on a newer version.
#if RD_KAFKA_VERSION < 0x020300ff
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
struct rd_kafka_TopicCollection_s;
struct rd_kafka_TopicDescription_s;
struct rd_kafka_Uuid_s;
[[gnu::weak]] rd_kafka_TopicCollection_s* rd_kafka_TopicCollection_of_topic_names(const char**,
                                                                                  size_t);
[[gnu::weak]] void rd_kafka_TopicCollection_destroy(rd_kafka_TopicCollection_s*);
[[gnu::weak]] void rd_kafka_DescribeTopics(rd_kafka_t*, const rd_kafka_TopicCollection_s*,
                                           const rd_kafka_AdminOptions_t*, rd_kafka_queue_t*);
[[gnu::weak]] const rd_kafka_event_t* rd_kafka_event_DescribeTopics_result(rd_kafka_event_t*);
[[gnu::weak]] const rd_kafka_TopicDescription_s** rd_kafka_DescribeTopics_result_topics(
    const rd_kafka_event_t*, size_t*);
[[gnu::weak]] const rd_kafka_Uuid_s* rd_kafka_TopicDescription_topic_id(
    const rd_kafka_TopicDescription_s*);
[[gnu::weak]] const char* rd_kafka_Uuid_base64str(const rd_kafka_Uuid_s*);
}
// NOLINTEND(readability-identifier-naming)
#endif

namespace keyway {

bool is_topic_id(std::string_view text) noexcept {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  return text.size() == 22 && text.find_first_not_of(alphabet) == std::string_view::npos &&
         text.find_first_not_of('A') != std::string_view::npos;
}

std::string ask_topic_id(rd_kafka_t* asker, const std::string& topic) {
#if RD_KAFKA_VERSION < 0x020300ff
  if (rd_kafka_DescribeTopics == nullptr) return {};
#endif
  const queue_handle answers(rd_kafka_queue_new(asker));
  const owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> options(
      rd_kafka_AdminOptions_new(asker, RD_KAFKA_ADMIN_OP_ANY));
  rd_kafka_AdminOptions_set_request_timeout(options.get(), query_timeout_ms, nullptr, 0);
  const char* name = topic.c_str();
  auto* names = rd_kafka_TopicCollection_of_topic_names(&name, 1);
  rd_kafka_DescribeTopics(asker, names, options.get(), answers.get());
  rd_kafka_TopicCollection_destroy(names);
  const event_handle answer(rd_kafka_queue_poll(answers.get(), 2 * query_timeout_ms));
  if (!answer || rd_kafka_event_error(answer.get()) != RD_KAFKA_RESP_ERR_NO_ERROR) return {};
  std::size_t count = 0;
  const auto* const* described = rd_kafka_DescribeTopics_result_topics(
      rd_kafka_event_DescribeTopics_result(answer.get()), &count);
  const char* text = count == 1
                         ? rd_kafka_Uuid_base64str(rd_kafka_TopicDescription_topic_id(*described))
                         : nullptr;
  // librdkafka prints standard base64, but Kafka uses the URL-safe alphabet.
  std::string id = text != nullptr ? text : "";
  std::ranges::replace(id, '+', '-');
  std::ranges::replace(id, '/', '_');
  return is_topic_id(id) ? id : "";
}

}  // namespace keyway
