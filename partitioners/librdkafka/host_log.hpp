// Writes to a producer's log, for which librdkafka has no public function.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "librdkafka/host_api.hpp"

namespace keyway {

// We call the log callback directly, unless log.queue is set. In that case the host expects the
// callback only on its polling thread. So each message that is known in advance becomes the name of
// an interceptor, and librdkafka logs that name when we make the interceptor fail. Any other
// message goes to stderr.
class host_log {
 public:
  host_log(const host_api& api, rd_kafka_t* producer, const rd_kafka_conf_t* conf);

  // Registers a message that write() may be given later. Call it only during on_new.
  void expect(const std::string& message);

  // A line is repeated at most every ten seconds. Threads: any, concurrently.
  void write(int level, std::string_view topic, std::string_view message) noexcept;

  // Lets each line be written again at once.
  void forget_written();

 private:
  using log_callback = void (*)(const rd_kafka_t*, int level, const char* facility, const char*);

  [[nodiscard]] bool is_due(const std::string& line);

  const host_api* api_;
  rd_kafka_t* producer_;
  log_callback callback_;
  int max_level_;
  bool queued_;
  // A message's flag is true while the message waits to be logged.
  std::map<std::string, std::atomic<bool>, std::less<>> expected_;
  std::mutex mutex_;
  std::map<std::string, std::int64_t> said_at_ms_;
};

}  // namespace keyway
