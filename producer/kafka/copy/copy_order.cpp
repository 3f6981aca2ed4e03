#include "kafka/copy/copy_order.hpp"

#include "base/clock.hpp"

namespace keyway {

std::unique_ptr<topic_access> copy_order::try_open(const std::string& topic,
                                                   bool reads_committed) const {
  client_config own = config;
  own.set("isolation.level", reads_committed ? "read_committed" : "read_uncommitted");
  try {
    return std::make_unique<topic_access>(own, topic, fetcher);
  } catch (const no_such_topic&) {
    return nullptr;
  }
}

std::unique_ptr<topic_access> copy_order::open(const std::string& topic,
                                               bool reads_committed) const {
  using namespace std::chrono_literals;
  for (const auto deadline = std::chrono::steady_clock::now() + 30s;; sleep_for(50ms)) {
    if (auto opened = try_open(topic, reads_committed)) return opened;
    if (std::chrono::steady_clock::now() > deadline)
      throw topic_replaced("topic " + topic + " has been deleted");
  }
}

}  // namespace keyway
