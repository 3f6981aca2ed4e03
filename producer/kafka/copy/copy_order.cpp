#include "kafka/copy/copy_order.hpp"

#include "base/clock.hpp"
#include "kafka/copy/pacer.hpp"

namespace keyway {

bool copy_order::read(const topic_access& topic, std::span<const offset_range> ranges,
                      const record_visitor& visit, const progress_handler& on_read) const {
  pacer pace(reading_rate());
  const auto paced = [&](std::int32_t partition, const record_view& record) {
    visit(partition, record);
    pace.pay(record.size_with_headers());
  };
  return for_each_record(topic, ranges, paced, reading, on_read);
}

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
