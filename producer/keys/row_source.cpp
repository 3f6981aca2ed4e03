#include "keys/row_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

namespace keyway {
namespace {

// A chunk is small enough that it and its keys stay in a core's own cache.
constexpr std::size_t chunk_size = 128U << 10U;
constexpr std::size_t max_row_size = 64U << 20U;

// Numbers lines across chunks that finish in any order.
class line_ledger {
 public:
  void finish(std::uint64_t chunk, std::uint64_t lines) {
    const std::lock_guard lock(mutex_);
    finished_.emplace(chunk, lines);
    for (; !finished_.empty() && finished_.begin()->first == next_chunk_; ++next_chunk_) {
      lines_ += finished_.extract(finished_.begin()).mapped();
    }
    advanced_.notify_all();
  }

  // Waits for the chunks before this one.
  std::uint64_t lines_before(std::uint64_t chunk) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return next_chunk_ == chunk; });
    return lines_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<std::uint64_t, std::uint64_t> finished_;
  std::uint64_t next_chunk_ = 0;
  std::uint64_t lines_ = 0;
};

class chunked_rows final : public key_source {
 public:
  chunked_rows(std::string name, std::unique_ptr<byte_source> text,
               std::unique_ptr<record_format> format, std::uint64_t lines_above)
      : name_(std::move(name)),
        text_(std::move(text)),
        format_(std::move(format)),
        lines_above_(lines_above) {}

  bool next(key_batch& batch) override {
    batch.clear();
    std::uint64_t chunk = 0;
    try {
      std::unique_lock reading(mutex_);
      if (ended_) return false;
      chunk = batch.number = chunks_++;
      ended_ = true;  // It stays true if reading fails.
      const std::string_view rows = read_rows(batch.text);
      reading.unlock();
      row_sink sink(*format_, rows, batch);
      ledger_.finish(chunk, format_->read(rows, sink));
    } catch (const bad_row& failure) {
      const std::uint64_t line = lines_above_ + ledger_.lines_before(chunk) + failure.line + 1;
      fail(chunk, fmt::format("{}, line {}: {}", name_, line, failure.what()));
    } catch (const std::exception& failure) {
      ledger_.lines_before(chunk);
      fail(chunk, fmt::format("{}: {}", name_, failure.what()));
    }
    return true;
  }

  [[nodiscard]] double progress() const noexcept override { return text_->progress(); }

  void finish() const override {
    try {
      text_->check_intact();
      format_->finish();
    } catch (const std::invalid_argument& failure) {
      throw std::invalid_argument(fmt::format("{}: {}", name_, failure.what()));
    }
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = format_->notes();
    for (std::string& note : notes) note.insert(0, name_ + ": ");
    return notes;
  }

 private:
  // Keeps what follows the whole rows of `text` for the next chunk.
  std::string_view take_whole_rows(std::string_view text) {
    const std::size_t whole = format_->whole_rows(text);
    unfinished_row_ = text.substr(whole);
    ended_ = whole == 0;
    return text.substr(0, whole);
  }

  std::string_view read_rows(std::vector<char>& buffer) {
    if (format_->options().may_borrow) {
      const std::string_view lent = text_->lend(unfinished_row_.size(), chunk_size);
      const std::string_view rows = lent.empty() ? lent : take_whole_rows(lent);
      if (!rows.empty()) return rows;
    }
    std::size_t filled = unfinished_row_.size();
    buffer.resize(std::max(buffer.size(), filled + chunk_size));
    std::ranges::copy(unfinished_row_, buffer.begin());
    while (true) {
      if (filled > max_row_size) {
        throw bad_row(0,
                      "the row is over 64 MiB: look for a quote or bracket that is never closed, "
                      "or give --format");
      }
      const std::size_t request = std::min(std::max(chunk_size, filled), max_row_size + 1 - filled);
      buffer.resize(std::max(buffer.size(), filled + request));
      const std::size_t received = text_->read({&buffer[filled], request});
      filled += received;
      const std::string_view text(buffer.data(), filled);
      if (received < request) return text;
      if (const std::string_view rows = take_whole_rows(text); !rows.empty()) return rows;
    }
  }

  // Lost bytes read as zeros, which would be blamed on the row that they are in.
  std::optional<std::string> damage() {
    const std::lock_guard reading(mutex_);
    try {
      text_->check_intact();
      return std::nullopt;
    } catch (const std::invalid_argument& failure) {
      return fmt::format("{}: {}", name_, failure.what());
    }
  }

  // Call it only after every earlier chunk has finished, so that failures come in the input's
  // order.
  [[noreturn]] void fail(std::uint64_t chunk, const std::string& message) {
    if (first_failure_.empty()) first_failure_ = damage().value_or(message);
    const std::string first = first_failure_;
    ledger_.finish(chunk, 0);
    throw std::invalid_argument(first);
  }

  std::string name_;
  std::unique_ptr<byte_source> text_;
  std::unique_ptr<record_format> format_;
  std::uint64_t lines_above_;
  std::mutex mutex_;
  std::string unfinished_row_;
  std::uint64_t chunks_ = 0;
  bool ended_ = false;
  line_ledger ledger_;
  std::string first_failure_;
};

}  // namespace

std::unique_ptr<key_source> row_source(std::string name, std::unique_ptr<byte_source> text,
                                       std::unique_ptr<record_format> format,
                                       std::uint64_t lines_above) {
  return std::make_unique<chunked_rows>(std::move(name), std::move(text), std::move(format),
                                        lines_above);
}

}  // namespace keyway
