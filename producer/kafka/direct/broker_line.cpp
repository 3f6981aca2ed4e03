#include "kafka/direct/broker_line.hpp"

#include "kafka/direct/topic_requests.hpp"

namespace keyway {

std::future<broker_view> broker_line::ask_view(const std::string& topic) {
  if (settings_ == nullptr) return start([this, topic] { return view_through_librdkafka(topic); });
  return ask([topic](broker_link& link) {
    if (!link.supports(fetch_api)) link.fail("it does not support version 10 of Fetch");
    return request_view(link, topic);
  });
}

// librdkafka cannot be told which broker to ask, but a client that has only asked for metadata
// stays with its one bootstrap broker while that is up.
broker_view broker_line::view_through_librdkafka(const std::string& topic) {
  using namespace std::chrono_literals;
  if (!client_) {
    client_config config = *config_;
    config.set("bootstrap.servers", address_.text());
    client_ = std::make_unique<client>(RD_KAFKA_CONSUMER, config);
  }
  // Short waits come first, since one that is under way delays the end of the command.
  for (auto wait = 500ms; !stop_ && wait <= 4s; wait *= 2) {
    std::optional<broker_view> view = client_->try_view(topic, wait);
    if (!view) continue;
    const auto source = view->brokers.find(view->source);
    if (source != view->brokers.end() && source->second != address_) client_.reset();
    return *std::move(view);
  }
  const std::string cause = client_->last_error();
  client_.reset();
  throw fetch_failure(cause.empty() ? "broker " + address_.text() + " did not answer" : cause);
}

}  // namespace keyway
