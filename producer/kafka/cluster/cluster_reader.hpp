// Reads many topics of a cluster within a budget of bytes and a rate. It changes nothing.
#pragma once

#include "kafka/cluster/cluster_source.hpp"

namespace keyway {

struct read_limits {
  std::uint64_t most_bytes = 0;
  std::uint64_t bytes_a_second = 0;
  // A read is given up after this long without progress.
  std::chrono::seconds patience{60};
};

// Trouble with one topic is recorded as that topic's failure, and never thrown. A reader is for
// one thread.
class cluster_reader {
 public:
  // Throws std::runtime_error if no broker answers, and std::invalid_argument if `direct` is chosen
  // and is not possible.
  cluster_reader(const client_config& config, fetcher_choice choice, read_limits limits);

  // This is the metadata at the start, with the topics that this user may describe.
  [[nodiscard]] const cluster_view& listing() const noexcept { return listing_; }
  // Returns why librdkafka does the fetching although the user did not choose it, or nothing.
  [[nodiscard]] const std::string& fallback_reason() const noexcept { return fallback_reason_; }
  [[nodiscard]] std::uint64_t bytes_read() const noexcept { return bytes_read_; }
  [[nodiscard]] std::uint64_t bytes_left() const noexcept {
    return limits_.most_bytes - std::min(bytes_read_, limits_.most_bytes);
  }

  // A topic that is absent or denied comes back with its failure.
  [[nodiscard]] std::vector<cluster_topic> open(const std::vector<std::string>& names);
  // Learns the current leaders, and fails each topic that has been deleted or recreated.
  void refresh(std::span<cluster_topic* const> topics);

  // In the next two, no topic may have two jobs. A job is done unless its topic has a failure.
  void ask(std::span<offsets_job> jobs);
  void read(std::span<read_job> jobs, const std::function<void()>& on_tick);

  // The finder must not outlive the reader.
  [[nodiscard]] group_finder groups(partition_counts topics);

 private:
  using clock = std::chrono::steady_clock;

  [[nodiscard]] cluster_view view_with_retries(
      const std::optional<std::vector<std::string>>& topics);
  // Fails the topics of the jobs that no retry would help, and prepares the others for one.
  void recover(const std::vector<topic_job*>& failed, clock::time_point failing_since);
  void skip_deleted_records(read_job& job);

  read_limits limits_;
  std::unique_ptr<cluster_source> source_;
  cluster_view listing_;
  std::string fallback_reason_;
  std::uint64_t bytes_read_ = 0;
  clock::time_point next_fetch_;
  // This outlasts the nine seconds in which the controller fences a broker by default. It shrinks
  // whenever it runs out, or a broker that stays away would cost that long at every step.
  std::chrono::milliseconds retry_time_{15'000};
};

}  // namespace keyway
