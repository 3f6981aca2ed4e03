// Sends requests to one broker in the background, so that a hung broker delays no other.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "kafka/direct/broker_link.hpp"
#include "kafka/direct/fetcher.hpp"

namespace keyway {

// A line runs one request at a time, and keeps the connection for the next. It is for one thread.
class broker_line {
 public:
  using clock = std::chrono::steady_clock;

  // If `settings` is null, librdkafka connects. `config` and `settings` must outlive the line.
  broker_line(broker_address address, const client_config& config, const link_settings* settings)
      : address_(std::move(address)), config_(&config), settings_(settings) {}
  broker_line(const broker_line&) = delete;
  broker_line& operator=(const broker_line&) = delete;
  ~broker_line() { hang_up(); }

  [[nodiscard]] bool is_busy() const noexcept { return is_busy_; }
  // Returns the time at which the last request started.
  [[nodiscard]] clock::time_point asked_at() const noexcept { return asked_at_; }
  // Makes the current request, and every later request, fail soon.
  void hang_up() noexcept { stop_ = true; }

  // The next two first wait for any request that is under way. A future may be dropped without
  // waiting.
  [[nodiscard]] std::future<broker_view> ask_view(const std::string& topic);
  // This needs `settings`. `question` gets the link, and must own everything else that it uses.
  template <class Question>
  [[nodiscard]] auto ask(Question question) {
    return start([this, question = std::move(question)] {
      // A broker closes idle connections, so a failure on a reused connection gets a second try.
      for (bool is_old = link_ != nullptr;; is_old = false) {
        try {
          if (!link_) link_ = std::make_unique<broker_link>(address_, *settings_, stop_);
          return question(*link_);
        } catch (const fetch_failure&) {
          link_.reset();
          if (!is_old || stop_) throw;
        }
      }
    });
  }

 private:
  template <class Job>
  auto start(Job job) -> std::future<decltype(job())> {
    if (worker_.joinable()) worker_.join();
    std::packaged_task<decltype(job())()> task(std::move(job));
    auto answer = task.get_future();
    asked_at_ = clock::now();
    is_busy_ = true;
    worker_ = std::jthread([this, task = std::move(task)]() mutable {
      task();
      is_busy_ = false;
    });
    return answer;
  }

  [[nodiscard]] broker_view view_through_librdkafka(const std::string& topic);

  broker_address address_;
  const client_config* config_;
  const link_settings* settings_;
  std::atomic<bool> stop_ = false;
  std::atomic<bool> is_busy_ = false;
  clock::time_point asked_at_;
  std::unique_ptr<broker_link> link_;
  std::unique_ptr<client> client_;
  std::jthread worker_;
};

}  // namespace keyway
