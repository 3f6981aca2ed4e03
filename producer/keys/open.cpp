#include "keys/open.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "keys/byte_source.hpp"
#include "keys/generator.hpp"
#include "keys/key_list.hpp"
#include "keys/row_source.hpp"

namespace keyway {
namespace {

std::string name_of(const std::string& input) { return input == "-" ? "standard input" : input; }

template <class Action>
auto naming(const std::string& input, Action action) {
  try {
    return action();
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format("{}: {}", name_of(input), failure.what()));
  }
}

std::unique_ptr<key_source> open_one(const std::string& input, const input_options& options) {
  if (input.starts_with(generator_prefix)) return open_generator(input);
  auto file = open_file(input);
  std::string start = read_some(*file, 3);
  if (start == "\xef\xbb\xbf") start.clear();
  return row_source(name_of(input), prepend(std::move(start), std::move(file)),
                    key_list_format(options));
}

// Opens each input when its turn comes, and closes it when the last thread has left it.
class chained_source final : public key_source {
 public:
  chained_source(std::vector<std::string> inputs, input_options options)
      : inputs_(std::move(inputs)), options_(std::move(options)) {}

  bool next(key_batch& batch) override {
    while (const std::shared_ptr<key_source> source = current()) {
      if (source->next(batch)) {
        if (!batch.keys.empty()) has_records_ = true;
        progress_ = (static_cast<double>(opened_ - 1) + source->progress()) /
                    static_cast<double>(inputs_.size());
        return true;
      }
      retire(source);
    }
    return false;
  }

  [[nodiscard]] double progress() const noexcept override { return progress_; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> all = notes_;
    for (const auto& source : retired_) std::ranges::copy(source->notes(), std::back_inserter(all));
    return all;
  }

  void finish() const override {
    if (has_records_) return;
    const std::vector<std::string> known = notes();
    throw std::invalid_argument(
        fmt::format("{}: there are no keys; give a file with one key on each line{}",
                    inputs_.size() == 1 ? name_of(inputs_[0]) : "the inputs",
                    known.empty() ? "" : " (" + known.front() + ")"));
  }

 private:
  std::shared_ptr<key_source> current() {
    const std::lock_guard lock(mutex_);
    if (!current_ && opened_ < inputs_.size()) {
      const std::string& input = inputs_[opened_++];
      current_ = naming(input, [&] { return open_one(input, options_); });
    }
    return current_;
  }

  void retire(const std::shared_ptr<key_source>& source) {
    const std::lock_guard lock(mutex_);
    if (source != current_) return;
    while (!retired_.empty() && retired_.front().use_count() == 1) {
      std::ranges::copy(retired_.front()->notes(), std::back_inserter(notes_));
      retired_.pop_front();
    }
    retired_.push_back(std::exchange(current_, nullptr));
  }

  std::vector<std::string> inputs_;
  input_options options_;
  std::mutex mutex_;
  std::shared_ptr<key_source> current_;
  std::deque<std::shared_ptr<key_source>> retired_;
  std::vector<std::string> notes_;
  std::atomic<std::size_t> opened_ = 0;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> has_records_ = false;
};

}  // namespace

std::unique_ptr<key_source> open_keys(const std::vector<std::string>& inputs,
                                      const input_options& options) {
  if (std::ranges::count(inputs, "-") > 1) {
    throw std::invalid_argument("standard input can be read only once: give - once");
  }
  for (const std::string& input : inputs) {
    naming(input, [&] {
      if (input.starts_with(generator_prefix)) {
        static_cast<void>(open_generator(input));
      } else {
        check_readable(input);
      }
    });
  }
  return std::make_unique<chained_source>(inputs, options);
}

}  // namespace keyway
