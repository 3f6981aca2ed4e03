#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "librdkafka/host_api.hpp"

namespace keyway {

// Writes to a producer's log, for which librdkafka has no function.
//
// The log callback is called directly, unless log.queue is set: then the host expects it on its
// polling thread alone. There, messages known in advance become the names of interceptors, which
// librdkafka logs when they fail, and any other goes to stderr.
class host_log {
 public:
  host_log(const host_api& api, rd_kafka_t* producer, const rd_kafka_conf_t* conf);

  // Prepares a message that write() may be given. Only during on_new.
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
  std::map<std::string, std::atomic<bool>, std::less<>> expected_;  // true while waiting to be said
  std::mutex mutex_;
  std::map<std::string, std::int64_t> said_at_ms_;
};

}  // namespace keyway
