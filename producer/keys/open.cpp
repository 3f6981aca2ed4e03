#include "keys/open.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <mutex>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "keys/generator.hpp"
#include "keys/key_file.hpp"
#include "keys/record_format.hpp"

namespace keyway {
namespace {

std::string input_name(const std::string& input) { return input == "-" ? "standard input" : input; }

template <class Action>
auto naming(const std::string& input, Action action) {
  try {
    return action();
  } catch (const std::invalid_argument& failure) {
    throw std::invalid_argument(fmt::format("{}: {}", input_name(input), failure.what()));
  }
}

// This does not open the file, because it may be a named pipe.
void check_readable(const std::string& path) {
  if (path == "-" || access(path.c_str(), R_OK) == 0) return;
  throw std::invalid_argument(std::generic_category().message(errno) +
                              "; give a readable file of keys, or - for standard input");
}

// As in Hadoop and Spark, a name that starts with '_' or '.' is not data.
std::vector<std::string> part_files(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  using walk = std::filesystem::recursive_directory_iterator;
  for (walk entry(folder, failure); !failure && entry != walk(); entry.increment(failure)) {
    if (entry->path().filename().string().find_first_of("_.") == 0) {
      entry.disable_recursion_pending();
    } else if (std::error_code broken; !entry->is_directory(broken)) {
      paths.push_back(entry->path());
    }
  }
  if (failure) throw std::invalid_argument(failure.message() + "; give a readable folder");
  if (paths.empty()) throw std::invalid_argument("the folder has no part files: give one that has");
  std::ranges::sort(paths);
  return paths;
}

std::string first_keys_words(const key_batch& batch) {
  constexpr std::size_t most_shown = 3;
  std::vector<std::string> shown;
  for (const key_view key :
       std::span(batch.keys).first(std::min<std::size_t>(batch.keys.size(), 1000))) {
    if (key.is_null() || shown.size() == most_shown) continue;
    const std::string text = quoted_key(key.text());
    if (std::ranges::find(shown, text) == shown.end()) shown.push_back(text);
  }
  return shown.empty() ? "" : ". The first keys are hashed as " + listed(shown);
}

std::unique_ptr<key_source> open_one(const std::string& input, const input_options& options) {
  if (input.starts_with(generator_prefix)) return open_generator(input);
  return open_key_file(input, input_name(input), options);
}

// All threads add to this sum. add() returns false once the sum exceeds `max_input_total`.
class bounded_total {
 public:
  [[nodiscard]] bool add(std::span<const std::uint64_t> amounts) noexcept {
    std::uint64_t sum = 0;
    for (const std::uint64_t amount : amounts) sum = std::min(sum + amount, max_input_total + 1);
    return sum == 0 || total_.fetch_add(sum) + sum <= max_input_total;
  }

 private:
  std::atomic<std::uint64_t> total_ = 0;
};

// A note that applies to many files, such as the parts of one export, is printed only once.
class merged_notes {
 public:
  // `first_keys` ends the source's first note, unless an earlier source had the same note.
  void add(const std::string& name, const key_source& source, std::string first_keys) {
    for (const std::string& note : source.notes()) {
      std::string ending = std::exchange(first_keys, "");
      std::string text = note.substr(name.size());
      const auto known = std::ranges::find(notes_, text, &entry::text);
      if (known != notes_.end()) {
        ++known->others;
      } else {
        notes_.push_back({.name = name, .text = std::move(text), .ending = std::move(ending)});
      }
    }
  }

  [[nodiscard]] std::vector<std::string> all() const {
    std::vector<std::string> lines;
    lines.reserve(notes_.size());
    for (const auto& [name, text, ending, others] : notes_) {
      lines.push_back(others == 0
                          ? fmt::format("{}{}{}", name, text, ending)
                          : fmt::format("each of {} and {} more{}{}", name, others, text, ending));
    }
    return lines;
  }

 private:
  struct entry {
    std::string name;
    std::string text;
    std::string ending;
    std::size_t others = 0;
  };
  std::vector<entry> notes_;
};

// Opens each input when its turn comes, and closes it when the last thread has left it.
class chained_source final : public key_source {
 public:
  chained_source(std::vector<std::string> inputs, input_options options)
      : inputs_(std::move(inputs)), options_(std::move(options)) {}

  bool next(key_batch& batch) override {
    batch.input.reset();
    while (const std::shared_ptr<opened_input> input = current()) {
      if (input->source->next(batch)) {
        batch.input = input;
        if (batch.number == 0) input->first_keys = first_keys_words(batch);
        batch.number += input->first_batch;
        if (!batch.keys.empty()) has_records_ = true;
        const std::array<std::uint64_t, 1> rows{batch.keys.size()};
        if (!(batch.counts.empty() ? records_.add(rows) : records_.add(batch.counts)) ||
            !bytes_.add(batch.bytes)) {
          throw std::invalid_argument(fmt::format("{}: {}", input->name, too_large_a_total));
        }
        progress_ = (static_cast<double>(opened_ - 1) + input->source->progress()) /
                    static_cast<double>(inputs_.size());
        return true;
      }
      retire(input);
    }
    return false;
  }

  [[nodiscard]] double progress() const noexcept override { return progress_; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    merged_notes all = notes_;
    for (const auto& input : retired_) all.add(input->name, *input->source, input->first_keys);
    return all.all();
  }

  void finish() const override {
    for (const auto& input : retired_) input->source->finish();
    if (has_records_) return;
    const std::vector<std::string> known = notes();
    throw std::invalid_argument(
        fmt::format("{}: there are no keys; give a list, a table or JSON with at least one{}",
                    inputs_.size() == 1 ? input_name(inputs_[0]) : "the inputs",
                    known.empty() ? "" : " (" + known.back() + ")"));
  }

 private:
  struct opened_input {
    std::string name;
    std::unique_ptr<key_source> source;
    std::uint64_t first_batch;  // This leaves room for 32 TiB in each earlier input.
    std::string first_keys = {};
  };

  std::shared_ptr<opened_input> current() {
    const std::lock_guard lock(mutex_);
    if (!current_ && opened_ < inputs_.size()) {
      const std::string& input = inputs_[opened_++];
      try {
        current_ = std::make_shared<opened_input>(opened_input{
            input_name(input), naming(input, [&] { return open_one(input, options_); }),
            std::uint64_t{opened_} << 28U});
      } catch (const std::invalid_argument&) {
        // Otherwise another thread would go on, and might report a later input's error first.
        opened_ = inputs_.size();
        throw;
      }
    }
    return current_;
  }

  void retire(const std::shared_ptr<opened_input>& input) {
    const std::lock_guard lock(mutex_);
    if (input != current_) return;
    while (!retired_.empty() && retired_.front().use_count() == 1) {
      retired_.front()->source->finish();
      notes_.add(retired_.front()->name, *retired_.front()->source, retired_.front()->first_keys);
      retired_.pop_front();
    }
    retired_.push_back(std::exchange(current_, nullptr));
  }

  std::vector<std::string> inputs_;
  input_options options_;
  std::mutex mutex_;
  std::shared_ptr<opened_input> current_;
  std::deque<std::shared_ptr<opened_input>> retired_;
  merged_notes notes_;
  bounded_total records_;
  bounded_total bytes_;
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
  std::vector<std::string> files;
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (input == "-" || !std::filesystem::is_directory(input, absent)) {
      files.push_back(input);
      continue;
    }
    std::ranges::move(naming(input, [&] { return part_files(input); }), std::back_inserter(files));
  }
  for (const std::string& input : files) {
    naming(input, [&] {
      if (input.starts_with(generator_prefix)) {
        static_cast<void>(open_generator(input));
        if (options.with_sizes) throw no_sizes("a generator");
      } else {
        check_readable(input);
      }
    });
  }
  return std::make_unique<chained_source>(std::move(files), options);
}

}  // namespace keyway
