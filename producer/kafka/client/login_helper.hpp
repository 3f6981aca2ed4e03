// A login helper does the part of a login that properties cannot express.
#pragma once

#include <librdkafka/rdkafka.h>

#include <mutex>
#include <string>

namespace keyway {

// librdkafka before 2.6.1 repeats its SCRAM nonce, which Kafka 4 refuses.
[[nodiscard]] inline bool has_faulty_scram() noexcept { return rd_kafka_version() < 0x02060100; }

// Threads: any, concurrently.
class login_helper {
 public:
  login_helper() = default;
  login_helper(const login_helper&) = delete;
  login_helper& operator=(const login_helper&) = delete;
  virtual ~login_helper() = default;

  // This is called on each client's config, once its properties are set.
  virtual void prepare(rd_kafka_conf_t* conf) = 0;

  // The result is empty unless the last attempt failed.
  [[nodiscard]] std::string last_failure() const {
    const std::lock_guard lock(mutex_);
    return last_failure_;
  }

 protected:
  void note_failure(std::string cause) {
    const std::lock_guard lock(mutex_);
    last_failure_ = std::move(cause);
  }

 private:
  mutable std::mutex mutex_;
  std::string last_failure_;
};

}  // namespace keyway
